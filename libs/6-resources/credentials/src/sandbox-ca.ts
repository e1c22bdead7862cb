import { createPrivateKey } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  createSandboxAuthority,
  issueSandboxCredential,
  issueSandboxTimestampAuthority,
  type KeyMaterial,
  type SandboxAuthority,
  sandboxCrlFor,
} from '#pki';
import { InstallationSecrets } from '#vault';

/** This installation's own test CA, made when it is first needed. */
@Injectable()
export class SandboxCa {
  private opened: SandboxAuthority | undefined;
  private timestamping: Promise<KeyMaterial> | undefined;

  constructor(private readonly secrets: InstallationSecrets) {}

  async issue(name: string, keyType?: 'rsa' | 'ec'): Promise<KeyMaterial> {
    return issueSandboxCredential(await this.authority(), { name, keyType });
  }

  async root(): Promise<Buffer> {
    return (await this.authority()).certificate;
  }

  /** Undefined for a certificate from another issuer. */
  async crlFor(certificate: Buffer, asOf?: Date): Promise<Buffer | undefined> {
    return sandboxCrlFor(await this.authority(), certificate, asOf);
  }

  /** This process's key for the sandbox's timestamps. */
  async timestampKey(): Promise<KeyMaterial> {
    const authority = await this.authority();
    return (this.timestamping ??= issueSandboxTimestampAuthority(authority));
  }

  private async authority(): Promise<SandboxAuthority> {
    return (this.opened ??= await this.open());
  }

  private async open(): Promise<SandboxAuthority> {
    const stored = await this.secrets.obtain('sandbox-ca', async () => {
      const { privateKey, certificate } = await createSandboxAuthority();
      return {
        privateKey: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
        certificate: certificate.toString('base64'),
      };
    });
    return {
      privateKey: createPrivateKey(stored.privateKey),
      certificate: Buffer.from(stored.certificate, 'base64'),
    };
  }
}
