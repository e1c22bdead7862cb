import { Injectable } from '@nestjs/common';
import { type Caller, WorkspaceSettings } from '#accounts';
import { describeCertificate } from '#ades';
import {
  Database,
  mapPage,
  newId,
  NotFound,
  type Page,
  type PageRequest,
  type PrismaTransaction,
  readPage,
  type Rows,
  Vault,
} from '#platform';
import { CredentialImporter } from './credential-importer.js';
import { type Credential, type CredentialSource, presentCredential } from './credential.js';

@Injectable()
export class Credentials {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly importer: CredentialImporter,
    private readonly settings: WorkspaceSettings,
  ) {}

  async create(caller: Caller, source: CredentialSource): Promise<Credential> {
    const { chain, secret, ...traits } = await this.importer.import(caller, source);
    const { subject, notAfter } = describeCertificate(chain[0] as Buffer);
    const id = newId('cred');
    const workspaceId = caller.workspace.id;

    return this.database.prisma.$transaction(async (tx) => {
      const { defaultCredentialId } = await this.settings.lock(tx, workspaceId);
      const row = await tx.credential.create({
        data: {
          ...traits,
          id,
          workspaceId,
          kind: source.kind,
          subject,
          notAfter,
          certificates: chain.map((der) => new Uint8Array(der)),
          sealedSecret: this.vault.sealJson(secret, id),
        },
      });
      if (await isFirstOfItsSort(tx, row, defaultCredentialId)) {
        await this.settings.change(tx, workspaceId, { defaultCredentialId: id });
      }
      return presentCredential(row);
    });
  }

  async get(caller: Caller, id: string): Promise<Credential> {
    const row = await this.database.prisma.credential.findUnique({
      where: { id, workspaceId: caller.workspace.id },
    });
    if (!row) throw new NotFound('credential');
    return presentCredential(row);
  }

  async list(caller: Caller, request: PageRequest): Promise<Page<Credential>> {
    const page = await readPage(request, ({ where, order }) =>
      this.database.prisma.credential.findMany({
        where: { ...where, workspaceId: caller.workspace.id },
        ...order,
      }),
    );
    return mapPage(page, presentCredential);
  }
}

/** A workspace's first credential becomes its default, and its first real one replaces a sandbox. */
async function isFirstOfItsSort(
  tx: PrismaTransaction,
  { id, workspaceId, kind }: Rows.Credential,
  defaultId: string | null,
): Promise<boolean> {
  if (kind === 'sandbox' && defaultId) return false;
  const earlier = await tx.credential.findFirst({
    where: {
      workspaceId,
      id: { not: id },
      ...(kind !== 'sandbox' && { kind: { not: 'sandbox' } }),
    },
    select: { id: true },
  });
  return !earlier;
}
