import { Injectable } from '@nestjs/common';
import { Organizations } from '#accounts';
import { Database, mapPage, type Page, type PageRequest, readPage, type Rows } from '#database';
import { CredentialRejected, InvalidField, NotFound } from '#errors';
import { CredentialInvalid } from '#pki';
import { SignerUnreachable, type Token, type TokenKeyName, Tokens } from '#signers';
import type { ImportedCredential } from './credential-importer.js';
import { type Credential, presentCredential } from './credential.js';
import { Credentials } from './credentials.js';
import { chainFromPem, chainFromToken } from './token-chain.js';

export interface TokenKeySource extends TokenKeyName {
  signer: string;
  /** PEM. Without it, the chain is read from the token. */
  certificates?: string;
}

/** Keys in `pkcs11` signers. A token is shared, so only the operator says whose a key is. */
@Injectable()
export class TokenCredentials {
  constructor(
    private readonly database: Database,
    private readonly organizations: Organizations,
    private readonly credentials: Credentials,
    private readonly tokens: Tokens,
  ) {}

  /** By default to the organization's oldest workspace. */
  async attach(
    organizationId: string,
    { workspaceId, ...source }: TokenKeySource & { workspaceId?: string },
  ): Promise<Credential> {
    await this.organizations.get(organizationId);
    const workspace = await this.database.prisma.workspace.findFirst({
      where: { id: workspaceId, organizationId, deletedAt: null },
      orderBy: { createdAt: 'asc' },
      select: { id: true },
    });
    if (!workspace) throw new NotFound('workspace');
    const by = { operatorFor: organizationId };
    return this.credentials.add(by, workspace.id, await this.import(source));
  }

  async renew(organizationId: string, id: string, source: TokenKeySource): Promise<Credential> {
    const row = await this.database.prisma.credential.findFirst({
      where: { id, ...(await this.keysOf(organizationId)) },
    });
    if (!row) throw new NotFound('pkcs11 credential');
    const by = { operatorFor: organizationId };
    return this.credentials.replace(by, row, await this.import(source));
  }

  async list(organizationId: string, request: PageRequest): Promise<Page<Credential>> {
    const keys = await this.keysOf(organizationId);
    const page = await readPage(request, ({ where, order }) =>
      this.database.prisma.credential.findMany({ where: { ...where, ...keys }, ...order }),
    );
    return mapPage(page, presentCredential);
  }

  private async keysOf(organizationId: string): Promise<Rows.Prisma.CredentialWhereInput> {
    await this.organizations.get(organizationId);
    return { kind: 'pkcs11', workspace: { organizationId, deletedAt: null } };
  }

  /** Uses no private key: the first signature shows whether key and certificate belong together. */
  private async import(source: TokenKeySource): Promise<ImportedCredential> {
    const { signer, keyLabel, keyId, certificates } = source;
    const token = this.tokens.get(signer);
    if (!token) throw new InvalidField('signer', 'must name a pkcs11 signer in QGW_SIGNERS');
    if (!keyLabel && !keyId) throw new InvalidField('keyLabel', 'must be given, or else keyId');
    if (keyId && !/^([\da-f]{2})+$/i.test(keyId)) {
      throw new InvalidField('keyId', 'must be bytes in hexadecimal, such as 0a1b');
    }
    const secret = { keyLabel, keyId };
    const chain = await readChain(token, secret, certificates);
    return { kind: 'pkcs11', signer, chain, secret, requiresOtp: false, usesPin: false };
  }
}

async function readChain(token: Token, name: TokenKeyName, pem?: string): Promise<Buffer[]> {
  try {
    return pem
      ? chainFromPem(pem, new Date())
      : chainFromToken(await token.certificates(name), new Date());
  } catch (error) {
    if (error instanceof SignerUnreachable) {
      const fault = `is required, as this API process cannot read the token: ${error.message}`;
      throw new InvalidField('certificates', fault.replace(/\.$/, ''));
    }
    if (!(error instanceof CredentialInvalid)) throw error;
    throw new CredentialRejected(error.reason, error.message);
  }
}
