/** From the best to the worst. */
const VERDICTS = ['VALID', 'INDETERMINATE', 'INVALID'] as const;

export type Verdict = (typeof VERDICTS)[number];

/** The codes are stable. A reason's verdict is the best that a signature with it can have. */
export const VERIFICATION_REASONS = {
  'signature-malformed': {
    verdict: 'INVALID',
    message: 'The signature data cannot be read. Ask the sender for the file as it was signed.',
  },
  'byte-range-invalid': {
    verdict: 'INVALID',
    message: 'The signature does not protect its whole revision. Ask for a newly signed file.',
  },
  'content-changed': {
    verdict: 'INVALID',
    message: 'These are not the bytes that were signed. Ask the sender for the original file.',
  },
  'signature-mismatch': {
    verdict: 'INVALID',
    message:
      "The signature value does not fit the signer's key and the signed data. Ask the sender " +
      'for the original file.',
  },
  'certificate-substituted': {
    verdict: 'INVALID',
    message:
      'The signature was made for another certificate than the one it comes with. Ask the ' +
      'sender for the original file.',
  },
  'change-forbidden': {
    verdict: 'INVALID',
    message:
      'The document was changed after signing, in a way that the signature does not permit. ' +
      'See laterChanges, and ask the sender for the file as it was signed.',
  },
  'certificate-revoked': {
    verdict: 'INVALID',
    message:
      'No trusted timestamp shows that the signature is older than the revocation. Ask for a ' +
      'new signature with another certificate.',
  },
  'content-covered': {
    verdict: 'INDETERMINATE',
    message:
      'A later signature, field or comment hides or overwrites what the page showed when this ' +
      'was signed. Ask the sender for the file as it was signed, and compare the two.',
  },
  'content-unsigned': {
    verdict: 'INDETERMINATE',
    message:
      'The file has content that no signature covers, and anyone could have added it. Rely only ' +
      'on what signedData lists, which include=content returns.',
  },
  'content-missing': {
    verdict: 'INDETERMINATE',
    message:
      'The signed data is not in the file. Send that data as the document, and the signature as ' +
      'its detached signature.',
  },
  'change-unrecognised': {
    verdict: 'INDETERMINATE',
    message:
      'The document was changed after signing, in a way that is not known to be harmless. ' +
      'See laterChanges, and ask the sender for the file as it was signed.',
  },
  'format-unsupported': {
    verdict: 'INDETERMINATE',
    message: 'This kind of signature cannot be checked. Ask for one in an ETSI baseline format.',
  },
  'algorithm-unsupported': {
    verdict: 'INDETERMINATE',
    message: 'The algorithm cannot be checked. Ask for a signature with RSA, ECDSA or EdDSA.',
  },
  'algorithm-weak': {
    verdict: 'INDETERMINATE',
    message:
      'Such a signature can be forged. Ask for a new one with SHA-256, and RSA of 2048 bits or ' +
      'ECDSA on P-256, or better.',
  },
  'signature-too-complex': {
    verdict: 'INDETERMINATE',
    message: 'The signature data is past a limit, and was not checked. Ask for a smaller one.',
  },
  'certificate-missing': {
    verdict: 'INDETERMINATE',
    message:
      "The signer's certificate is not enclosed. Ask for a signature that includes it, or add " +
      "it to the workspace's trustedRoots.",
  },
  'chain-untrusted': {
    verdict: 'INDETERMINATE',
    message:
      'No chain leads to a certificate that the workspace trusts. If you trust that issuer, add ' +
      "its certificate to the workspace's trustedRoots.",
  },
  'chain-invalid': {
    verdict: 'INDETERMINATE',
    message:
      'The chain breaks a rule that its own certificates set. Ask the signer to take this up ' +
      'with their certificate authority.',
  },
  'certificate-unfit': {
    verdict: 'INDETERMINATE',
    message:
      'The certificate was issued for another use. Ask for a new signature with one that is ' +
      'meant for this.',
  },
  'certificate-expired': {
    verdict: 'INDETERMINATE',
    message:
      'No trusted timestamp shows that the signature is older than that. If it has a timestamp, ' +
      "add that authority's root to trustedRoots; else ask for a new signature.",
  },
  'certificate-not-yet-valid': {
    verdict: 'INDETERMINATE',
    message: 'The signature is older than that. Ask for a new signature.',
  },
  'revocation-unknown': {
    verdict: 'INDETERMINATE',
    message:
      'It may have been revoked. Verify again later, or ask for a signature at level LT, which ' +
      'carries the proof with it.',
  },
  'trusted-list-stale': {
    verdict: 'INDETERMINATE',
    message:
      'The service may have been withdrawn since. Ask the operator to refresh the trusted lists, ' +
      'and verify again.',
  },
  'timestamp-in-future': {
    verdict: 'INDETERMINATE',
    message: "The timestamp states a time that has not come yet. Check this server's clock.",
  },
  'timestamp-broken': {
    verdict: 'INDETERMINATE',
    message:
      "The signature's timestamp is damaged, or belongs to another signature. Ask the sender " +
      'for the original file.',
  },
  'timestamp-untrusted': {
    verdict: 'VALID',
    message: "The signature's timestamp was therefore not taken as proof of its time.",
  },
  'revocation-not-confirmed': {
    verdict: 'VALID',
    message:
      'The answer in the file was taken instead: it is older than the timestamp, but was still ' +
      'current then. A revocation between the two would not show in it.',
  },
  'revoked-after-signing': {
    verdict: 'VALID',
    message: 'A trusted timestamp shows that the signature is older, so it stands.',
  },
} as const satisfies Record<string, { verdict: Verdict; message: string }>;

export type ReasonCode = keyof typeof VERIFICATION_REASONS;

export interface Reason {
  code: ReasonCode;
  /**
   * The table's text, often after a sentence about this case. It may quote the file, so never log
   * it.
   */
  message: string;
  /** That sentence alone. */
  detail?: string;
  /** Only with `content-covered`: where, up to 20 places. */
  places?: Place[];
}

export function reason(code: ReasonCode, detail?: string): Reason {
  const { message } = VERIFICATION_REASONS[code];
  return detail ? { code, message: `${detail} ${message}`, detail } : { code, message };
}

export function worstOf(verdicts: Verdict[]): Verdict {
  return VERDICTS.findLast((verdict) => verdicts.includes(verdict)) ?? 'VALID';
}

export function verdictOf(reasons: Reason[]): Verdict {
  return worstOf(reasons.map(({ code }) => VERIFICATION_REASONS[code].verdict));
}

export function worstFirst(reasons: Reason[]): Reason[] {
  const rank = (one: Reason): number => VERDICTS.indexOf(verdictOf([one]));
  const distinct = new Map(reasons.map((one) => [one.message, one]));
  return [...distinct.values()].sort((a, b) => rank(b) - rank(a));
}

/** A rectangle on a page, in points from its top left corner. Pages count from 1. */
export interface Place {
  page: number;
  x: number;
  y: number;
  width: number;
  height: number;
}
