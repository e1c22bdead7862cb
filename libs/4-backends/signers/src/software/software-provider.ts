import { createPrivateKey } from 'node:crypto';
import { z } from 'zod';
import { importPem, importPkcs12, type KeyMaterial, signWithKey } from '#pki';
import { BUILT_IN_SIGNER, capacity } from '../signer-entry.js';
import type { SignerClient, SignerProvider } from '../signer-provider.js';

const SETTINGS = z.strictObject({
  name: z.literal(BUILT_IN_SIGNER),
  kind: z.literal('software').optional().default('software'),
  capacity: capacity.default(32),
});

export type SoftwareSource =
  | { kind: 'pkcs12'; content: Buffer; password?: string }
  | { kind: 'pem'; privateKey: string; certificates: string; password?: string }
  | { kind: 'sandbox'; issued: KeyMaterial; otp?: boolean };

interface SoftwareSecret {
  /** PKCS#8 PEM. */
  privateKey: string;
}

const client: SignerClient<SoftwareSource, SoftwareSecret> = {
  async describe(source) {
    const { privateKey, chain } = await readKey(source);
    return {
      certificates: chain,
      requiresOtp: source.kind === 'sandbox' && source.otp === true,
      usesPin: false,
      secret: { privateKey: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString() },
    };
  },

  openKey({ privateKey }) {
    const sign = signWithKey(createPrivateKey(privateKey));
    return { authorize: (toBeSigned) => Promise.resolve(() => sign(toBeSigned)) };
  },

  probe: () => Promise.resolve(true),
};

/** Keys that are stored, encrypted, in the database, and used in the worker's own process. */
export const softwareProvider: SignerProvider<z.output<typeof SETTINGS>> = {
  kind: 'software',
  settings: SETTINGS,
  credentialKinds: ['pkcs12', 'pem', 'sandbox'],
  keysAddedBy: 'tenant',
  isRemote: false,
  createClient: () => client,
};

async function readKey(source: SoftwareSource): Promise<KeyMaterial> {
  switch (source.kind) {
    case 'pkcs12':
      return importPkcs12(source.content, source.password ?? '', new Date());
    case 'pem':
      return importPem(source.privateKey, source.certificates, new Date(), source.password);
    case 'sandbox':
      return source.issued;
  }
}
