import { Injectable } from '@nestjs/common';
import { asOperator, Organizations } from '#accounts';
import {
  type CredentialKind,
  Database,
  mapPage,
  type Page,
  type PageRequest,
  type Precondition,
  readPage,
  type Rows,
} from '#database';
import { InvalidField, NotFound } from '#errors';
import type { Subject } from '#pki';
import { OPERATOR_KINDS, type OperatorKeySource, Signers } from '#signers';
import type { ImportedCredential } from './credential-importer.js';
import { type Credential, presentCredential } from './credential.js';
import { Credentials } from './credentials.js';

const SHARED_SIGNER = 'a pkcs11 signer or a key service';

export interface OperatorCredentialSource extends OperatorKeySource {
  signer: string;
  /** Default: the signer's own. */
  kind?: CredentialKind;
}

/** Keys in a key store that tenants share, such as an HSM. Only the operator says whose a key is. */
@Injectable()
export class OperatorCredentials {
  constructor(
    private readonly database: Database,
    private readonly organizations: Organizations,
    private readonly credentials: Credentials,
    private readonly signers: Signers,
  ) {}

  /** By default to the organization's oldest workspace. */
  async attach(
    organizationId: string,
    { workspaceId, ...source }: OperatorCredentialSource & { workspaceId?: string },
  ): Promise<Credential> {
    await this.organizations.get(organizationId);
    const workspace = await this.database.prisma.workspace.findFirst({
      where: { id: workspaceId, organizationId, deletedAt: null },
      orderBy: { createdAt: 'asc' },
      select: { id: true },
    });
    if (!workspace) throw new NotFound('workspace');
    const by = asOperator(organizationId);
    return this.credentials.add(by, workspace.id, await this.import(source));
  }

  async renew(
    organizationId: string,
    id: string,
    source: OperatorCredentialSource,
    precondition: Precondition,
  ): Promise<Credential> {
    const row = await this.row(organizationId, id);
    precondition.check(presentCredential(row));
    const by = asOperator(organizationId);
    return this.credentials.replace(by, row, await this.import(source), precondition);
  }

  async get(organizationId: string, id: string): Promise<Credential> {
    return presentCredential(await this.row(organizationId, id));
  }

  async list(organizationId: string, request: PageRequest): Promise<Page<Credential>> {
    const keys = await this.keysOf(organizationId);
    const page = await readPage(request, ({ where, order }) =>
      this.database.prisma.credential.findMany({ where: { ...where, ...keys }, ...order }),
    );
    return mapPage(page, presentCredential);
  }

  /** The key need not be attached, and stays unattached. */
  async createCsr(
    name: string,
    { subject, ...key }: OperatorKeySource & { subject: Subject },
  ): Promise<{ csr: string }> {
    const signer = this.signers.find(name);
    if (!signer) throw new NotFound('signer');
    if (signer.provider.keysAddedBy !== 'operator') {
      throw new InvalidField('name', `must name ${SHARED_SIGNER}`);
    }
    return { csr: await signer.createCsr(key, subject) };
  }

  private async row(organizationId: string, id: string): Promise<Rows.Credential> {
    const row = await this.database.prisma.credential.findFirst({
      where: { id, ...(await this.keysOf(organizationId)) },
    });
    if (!row) throw new NotFound('credential in an HSM or a key service');
    return row;
  }

  private async keysOf(organizationId: string): Promise<Rows.Prisma.CredentialWhereInput> {
    await this.organizations.get(organizationId);
    return { kind: { in: OPERATOR_KINDS }, workspace: { organizationId, deletedAt: null } };
  }

  private async import(source: OperatorCredentialSource): Promise<ImportedCredential> {
    const signer = this.signers.find(source.signer, source.kind);
    if (signer?.provider.keysAddedBy !== 'operator') {
      const kind = source.kind ? `a signer of ${source.kind} keys` : SHARED_SIGNER;
      throw new InvalidField('signer', `must name ${kind} in QGW_SIGNERS`);
    }
    const kind = source.kind ?? signer.provider.credentialKinds[0];
    return { ...(await signer.describe(source)), kind, signer: signer.name };
  }
}
