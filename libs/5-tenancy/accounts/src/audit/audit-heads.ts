import { createPublicKey, generateKeyPairSync, sign } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { InstallationSecrets } from '#vault';
import { AuditChain } from './audit-chain.js';
import { type HeadClaim, keyFingerprint, signedBytesOf } from './chain-format.js';

const SECRET = 'audit-key';

export interface AuditKey {
  algorithm: 'Ed25519';
  /** PEM. */
  publicKey: string;
  fingerprint: string;
}

export interface AuditHead extends HeadClaim, AuditKey {
  /** Base64. */
  signature: string;
}

/** Signs the end of a chain with the installation's key, which is made when it is first needed. */
@Injectable()
export class AuditHeads {
  constructor(
    private readonly chain: AuditChain,
    private readonly secrets: InstallationSecrets,
  ) {}

  async of(organizationId: string): Promise<AuditHead> {
    const privateKey = await this.privateKey();
    const end = await this.chain.catchUp(organizationId);
    const claim = { organizationId, ...end, signedAt: new Date().toISOString() };
    const signature = sign(null, signedBytesOf(claim), privateKey).toString('base64');
    return { ...claim, ...publicPartOf(privateKey), signature };
  }

  async key(): Promise<AuditKey> {
    return publicPartOf(await this.privateKey());
  }

  private privateKey(): Promise<string> {
    return this.secrets.obtain(SECRET, () =>
      generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
    );
  }
}

function publicPartOf(privateKey: string): AuditKey {
  const key = createPublicKey(privateKey);
  const publicKey = key.export({ type: 'spki', format: 'pem' }).toString();
  return { algorithm: 'Ed25519', publicKey, fingerprint: keyFingerprint(key) };
}
