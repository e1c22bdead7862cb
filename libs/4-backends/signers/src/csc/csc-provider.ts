import { z } from 'zod';
import { CredentialRejected } from '#errors';
import type { SigningKey } from '../signing-key.js';
import type { CscAccess, CscDescription, CscSecret } from './csc-credential.js';
import { CscKey } from './csc-key.js';
import { CscSession } from './csc-session.js';
import { type CscTimeouts, CscTransport, DEFAULT_TIMEOUTS } from './csc-transport.js';
import { describeCredential } from './describe-credential.js';
import { providerRefused, readReply } from './replies.js';

/** A remote signing service that speaks version 2 of the Cloud Signature Consortium's API. */
export class CscProvider {
  private readonly transport: CscTransport;

  constructor(url: string, timeouts: Partial<CscTimeouts> = {}) {
    this.transport = new CscTransport(new URL(url), { ...DEFAULT_TIMEOUTS, ...timeouts });
  }

  /** Never throws. A proxy's maintenance page is no sign of health, so the answer must be JSON. */
  probe(): Promise<boolean> {
    return this.transport.call('info', {}, undefined, this.transport.timeouts.probeMs).then(
      ({ status, body }) => status === 200 && body !== undefined,
      () => false,
    );
  }

  /** Fails with `CredentialRejected`, `SignerUnreachable` or a throttled `CredentialHeld`. */
  describe(access: CscAccess): Promise<CscDescription> {
    return describeCredential(new CscSession(this.transport, access), access);
  }

  /** Has the provider send a one-time code to the key's owner. */
  async sendOtp(secret: CscSecret): Promise<void> {
    if (secret.otpId === undefined) {
      throw new CredentialRejected('otp-not-used', 'This credential takes no one-time code.');
    }
    const method = 'credentials/getChallenge';
    const request = { credentialID: secret.remoteId, authObjectID: secret.otpId };
    const { reply } = await new CscSession(this.transport, secret).call(method, request);
    // The method is optional, and 501 is how CSC says that a healthy provider lacks it.
    if (reply.status === 501) throw providerRefused(method, reply);
    readReply(method, reply, z.unknown());
  }

  /** The key caches its OAuth token: keep one for each credential. */
  openKey(secret: CscSecret, certificate: Buffer): SigningKey {
    return new CscKey(this.transport, secret, certificate);
  }

  close(): Promise<void> {
    return this.transport.close();
  }
}
