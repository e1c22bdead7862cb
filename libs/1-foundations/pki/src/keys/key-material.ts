import type { KeyObject } from 'node:crypto';

export interface KeyMaterial {
  privateKey: KeyObject;
  /** DER certificates, leaf first. */
  chain: Buffer[];
}
