import { createPrivateKey } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { createSandboxAuthority, issueSandboxCredential, type KeyMaterial } from '#ades';
import { InstallationSecrets } from '#platform';

/** This installation's own test CA, made when it is first needed. */
@Injectable()
export class SandboxCa {
  constructor(private readonly secrets: InstallationSecrets) {}

  async issue(name: string, keyType?: 'rsa' | 'ec'): Promise<KeyMaterial> {
    const stored = await this.secrets.obtain('sandbox-ca', async () => {
      const { privateKey, certificate } = await createSandboxAuthority();
      return {
        privateKey: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
        certificate: certificate.toString('base64'),
      };
    });
    const authority = {
      privateKey: createPrivateKey(stored.privateKey),
      certificate: Buffer.from(stored.certificate, 'base64'),
    };
    return issueSandboxCredential(authority, { name, keyType });
  }
}
