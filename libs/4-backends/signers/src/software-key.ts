import { createPrivateKey } from 'node:crypto';
import { signWithKey } from '#pki';
import type { SigningKey } from './signing-key.js';

export interface SoftwareKeySecret {
  /** PKCS#8 PEM. */
  privateKey: string;
}

export function openSoftwareKey(secret: SoftwareKeySecret): SigningKey {
  const sign = signWithKey(createPrivateKey(secret.privateKey));
  return { isRemote: false, authorize: (toBeSigned) => Promise.resolve(() => sign(toBeSigned)) };
}
