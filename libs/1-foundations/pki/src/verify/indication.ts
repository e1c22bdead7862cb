import type { Reason, ReasonCode, VERIFICATION_REASONS } from './reasons.js';

export const INDICATIONS = ['TOTAL-PASSED', 'TOTAL-FAILED', 'INDETERMINATE'] as const;

/** The reasons that keep a signature from being valid. The others are notes. */
export type FaultCode = {
  [Code in ReasonCode]: (typeof VERIFICATION_REASONS)[Code]['verdict'] extends 'VALID'
    ? never
    : Code;
}[ReasonCode];

/**
 * Each fault in the terms of ETSI EN 319 102-1, 5.1.3. The first that applies counts: proofs of
 * failure, then what left a signature unchecked, then its chain, and last our own constraints.
 */
export const ETSI_STATUSES = {
  'signature-malformed': ['TOTAL-FAILED', 'FORMAT_FAILURE'],
  'byte-range-invalid': ['TOTAL-FAILED', 'FORMAT_FAILURE'],
  'content-changed': ['TOTAL-FAILED', 'HASH_FAILURE'],
  'signature-mismatch': ['TOTAL-FAILED', 'SIG_CRYPTO_FAILURE'],
  'change-forbidden': ['TOTAL-FAILED', 'FORMAT_FAILURE'],
  // Our verdict on these two is INVALID. The standard leaves them open, since the right certificate
  // or an earlier proof of the signature's existence may yet turn up.
  'certificate-substituted': ['INDETERMINATE', 'NO_SIGNING_CERTIFICATE_FOUND'],
  'certificate-revoked': ['INDETERMINATE', 'REVOKED_NO_POE'],
  'content-missing': ['INDETERMINATE', 'SIGNED_DATA_NOT_FOUND'],
  'certificate-missing': ['INDETERMINATE', 'NO_SIGNING_CERTIFICATE_FOUND'],
  'format-unsupported': ['INDETERMINATE', 'SIG_CONSTRAINTS_FAILURE'],
  'signature-too-complex': ['INDETERMINATE', 'SIG_CONSTRAINTS_FAILURE'],
  'algorithm-unsupported': ['INDETERMINATE', 'CRYPTO_CONSTRAINTS_FAILURE'],
  'chain-untrusted': ['INDETERMINATE', 'NO_CERTIFICATE_CHAIN_FOUND'],
  'chain-invalid': ['INDETERMINATE', 'CERTIFICATE_CHAIN_GENERAL_FAILURE'],
  'certificate-unfit': ['INDETERMINATE', 'CHAIN_CONSTRAINTS_FAILURE'],
  'certificate-expired': ['INDETERMINATE', 'OUT_OF_BOUNDS_NO_POE'],
  'certificate-not-yet-valid': ['INDETERMINATE', 'OUT_OF_BOUNDS_NO_POE'],
  'algorithm-weak': ['INDETERMINATE', 'CRYPTO_CONSTRAINTS_FAILURE_NO_POE'],
  'revocation-unknown': ['INDETERMINATE', 'TRY_LATER'],
  'trusted-list-stale': ['INDETERMINATE', 'TRY_LATER'],
  'timestamp-in-future': ['INDETERMINATE', 'TIMESTAMP_ORDER_FAILURE'],
  'timestamp-broken': ['INDETERMINATE', 'SIG_CONSTRAINTS_FAILURE'],
  'content-covered': ['INDETERMINATE', 'SIG_CONSTRAINTS_FAILURE'],
  'content-unsigned': ['INDETERMINATE', 'SIG_CONSTRAINTS_FAILURE'],
  'change-unrecognised': ['INDETERMINATE', 'SIG_CONSTRAINTS_FAILURE'],
} as const satisfies Record<FaultCode, readonly [Indication, string]>;

export const SUB_INDICATIONS = [
  ...new Set(Object.values(ETSI_STATUSES).map(([, subIndication]) => subIndication)),
  'REVOKED_CA_NO_POE',
  'NOT_YET_VALID',
] as const;

type Indication = (typeof INDICATIONS)[number];

export interface EtsiStatus {
  indication: Indication;
  /** Null with `TOTAL-PASSED`. */
  subIndication: (typeof SUB_INDICATIONS)[number] | null;
}

/** What the status depends on, of a verification's entry. */
interface Outcome {
  reasons: Reason[];
  chain: { notBefore: string; revocation: { revokedAt: string | null } | null }[];
  validationTime: string;
}

export function etsiStatusOf({ reasons, chain: [own], validationTime }: Outcome): EtsiStatus {
  const fault = (Object.keys(ETSI_STATUSES) as FaultCode[]).find((code) =>
    reasons.some((reason) => reason.code === code),
  );
  if (!fault) return { indication: 'TOTAL-PASSED', subIndication: null };
  const [indication, subIndication] = ETSI_STATUSES[fault];
  if (fault === 'certificate-revoked' && own && !own.revocation?.revokedAt) {
    return { indication, subIndication: 'REVOKED_CA_NO_POE' };
  }
  // By 5.5.4, no later proof can help a signature that is older than its own certificate.
  if (fault === 'certificate-not-yet-valid' && own && validationTime < own.notBefore) {
    return { indication: 'TOTAL-FAILED', subIndication: 'NOT_YET_VALID' };
  }
  return { indication, subIndication };
}
