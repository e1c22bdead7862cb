import { Injectable } from '@nestjs/common';
import type { Caller } from '#accounts';
import { SOFTWARE_SIGNER } from '#config';
import type { CredentialKind } from '#database';
import { CredentialRejected, InvalidField } from '#errors';
import { KeyedLimit } from '#lifecycle';
import { CredentialInvalid, importPem, importPkcs12, type KeyMaterial } from '#pki';
import type { CscAccess, CscSecret, SoftwareKeySecret, TokenKeyName } from '#signers';
import type { CredentialSource } from './credential.js';
import { RemoteProviders } from './remote-providers.js';
import { SandboxCa } from './sandbox-ca.js';

export interface ImportedCredential {
  kind: CredentialKind;
  signer: string;
  chain: Buffer[];
  secret: SoftwareKeySecret | CscSecret | TokenKeyName;
  requiresOtp: boolean;
  usesPin: boolean;
}

type ImportedKey = Omit<ImportedCredential, 'kind'>;

/** Turns what a client sent into a checked chain and the secret to store. */
@Injectable()
export class CredentialImporter {
  /** Deriving and making keys is slow, so an organization does one at a time. */
  private readonly organizations = new KeyedLimit(1);

  constructor(
    private readonly sandboxCa: SandboxCa,
    private readonly providers: RemoteProviders,
  ) {}

  async import({ organization }: Caller, source: CredentialSource): Promise<ImportedCredential> {
    try {
      const key = await this.organizations.run(organization.id, () =>
        this.read(source, organization.name),
      );
      return { ...key, kind: source.kind };
    } catch (error) {
      if (!(error instanceof CredentialInvalid)) throw error;
      throw new CredentialRejected(error.reason, error.message);
    }
  }

  private async read(source: CredentialSource, owner: string): Promise<ImportedKey> {
    const now = new Date();
    switch (source.kind) {
      case 'pkcs12':
        return local(await importPkcs12(source.content, source.password ?? '', now));
      case 'pem':
        return local(await importPem(source.privateKey, source.certificates, now, source.password));
      case 'sandbox':
        return local(await this.sandboxCa.issue(owner, source.keyType), source.otp);
      case 'csc': {
        const { kind, signer, ...access } = source;
        return this.remote(signer, access);
      }
    }
  }

  private async remote(signer: string, access: CscAccess): Promise<ImportedKey> {
    if (!this.providers.has(signer)) {
      throw new InvalidField('signer', 'must name a CSC signer that the operator has set up');
    }
    const oauthParts = [access.clientId, access.clientSecret].filter(Boolean).length;
    if (oauthParts !== (access.accessToken ? 0 : 2)) {
      throw new InvalidField('accessToken', 'must be given, or else clientId and clientSecret');
    }
    const { certificates, ...described } = await this.providers.ask(signer, (provider) =>
      provider.describe(access),
    );
    return { ...described, signer, chain: certificates };
  }
}

function local({ privateKey, chain }: KeyMaterial, requiresOtp = false): ImportedKey {
  const secret = { privateKey: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString() };
  return { signer: SOFTWARE_SIGNER, chain, secret, requiresOtp, usesPin: false };
}
