import { Injectable } from '@nestjs/common';
import type { Caller } from '#accounts';
import { CredentialInvalid, importPem, importPkcs12, type KeyMaterial } from '#ades';
import { CredentialRejected, KeyedLimit, SOFTWARE_SIGNER } from '#platform';
import type { SoftwareKeySecret } from '#signers';
import type { CredentialSource } from './credential.js';
import { SandboxCa } from './sandbox-ca.js';

export interface ImportedCredential {
  signer: string;
  chain: Buffer[];
  secret: SoftwareKeySecret;
  requiresOtp: boolean;
}

/** Turns what a client sent into a checked chain and the secret to store. */
@Injectable()
export class CredentialImporter {
  /** Deriving and making keys is slow, so an organization does one at a time. */
  private readonly organizations = new KeyedLimit(1);

  constructor(private readonly sandboxCa: SandboxCa) {}

  async import({ organization }: Caller, source: CredentialSource): Promise<ImportedCredential> {
    try {
      const { privateKey, chain } = await this.organizations.run(organization.id, () =>
        this.keyMaterial(source, organization.name),
      );
      const secret = { privateKey: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString() };
      return { signer: SOFTWARE_SIGNER, chain, secret, requiresOtp: false };
    } catch (error) {
      if (!(error instanceof CredentialInvalid)) throw error;
      throw new CredentialRejected(error.reason, error.message);
    }
  }

  private keyMaterial(source: CredentialSource, organizationName: string): Promise<KeyMaterial> {
    switch (source.kind) {
      case 'pkcs12':
        return importPkcs12(source.content, source.password ?? '', new Date());
      case 'pem':
        return importPem(source.privateKey, source.certificates, new Date(), source.password);
      case 'sandbox':
        return this.sandboxCa.issue(organizationName, source.keyType);
    }
  }
}
