import type { Rows } from '#database';
import { describeCertificate } from '#pki';
import type { StoredKey } from '#signers';
import type { Vault } from '#vault';
import { algorithmsToStore } from './credential-algorithms.js';
import type { ImportedCredential } from './credential-importer.js';
import { firstWarningAt } from './expiry-warnings.js';

/** What a renewal resets. */
export const NO_TROUBLE = {
  setbacks: 0,
  suspect: false,
  unansweredPins: 0,
  pinAcceptedAt: null,
  rejectedCodes: 0,
  openCodes: 0,
  openCodesUntil: null,
  lockedUntil: null,
  revokedAt: null,
  revokedCertificate: null,
  statusChangedAt: null,
};

/** What a renewal replaces. */
type KeyColumns = Omit<
  Rows.Credential,
  'id' | 'workspaceId' | 'version' | 'createdAt' | 'heldUntil' | keyof typeof NO_TROUBLE
>;

export function storedKeyOf(
  vault: Vault,
  { id, encryptedSecret, pinState }: Rows.Credential,
): StoredKey {
  return {
    secret: vault.decryptJson(encryptedSecret, id),
    isPinWrong: pinState === 'wrong',
  };
}

export function columnsOf(vault: Vault, id: string, imported: ImportedCredential): KeyColumns {
  const { kind, certificates: chain, secret, signer, requiresOtp, usesPin, request } = imported;
  const { subject, notAfter } = chain[0]
    ? describeCertificate(chain[0])
    : { subject: request!.subject, notAfter: null };
  return {
    kind,
    signer,
    subject,
    notAfter,
    algorithms: algorithmsToStore(imported),
    csr: request?.csr ?? null,
    grantId: imported.grantId ?? null,
    nextWarningAt: notAfter && firstWarningAt(notAfter),
    nextCheckAt: kind === 'sandbox' || !notAfter ? null : new Date(0),
    requiresOtp,
    pinState: usesPin ? 'untried' : null,
    certificates: chain.map((der) => new Uint8Array(der)),
    encryptedSecret: vault.encryptJson(secret, id),
  };
}

/**
 * Whether the new chain is still revoked. An unchanged chain always is, because the revoked
 * certificate may be an issuer that the stored chain names but does not contain.
 */
export function keepsRevocation(old: Rows.Credential, chain: Buffer[]): boolean {
  const { revokedCertificate: revoked, certificates } = old;
  if (!revoked) return false;
  const isSame = Buffer.concat(chain).equals(Buffer.concat(certificates));
  return isSame || chain.some((der) => der.equals(revoked));
}
