import type { FaultCode, ReasonCode } from '#pki';
import type { Entry } from './account.js';

export interface Fault {
  /** Follows "This signature is not valid, because" or "could not be confirmed, because". */
  because: string;
  advice: string;
}

const ASK_FOR_ORIGINAL = 'Ask the sender for the file exactly as it was signed.';
const ASK_FOR_NEW = 'Ask the sender to sign it again.';
const ASK_FOR_OTHER_CERTIFICATE = 'Ask the sender to sign it again with another certificate.';
const ASK_FOR_OTHER_KIND = 'Ask the sender to sign it again with current software.';
const COMPARE = 'Compare the document with the version that was signed.';

/** Of several faults, the first in this order leads. Those that make an entry invalid come first. */
const FAULTS: Record<FaultCode, Fault> = {
  'signature-malformed': { because: 'it is damaged and cannot be read', advice: ASK_FOR_ORIGINAL },
  'byte-range-invalid': {
    because: 'it leaves a part of the file unprotected',
    advice: ASK_FOR_NEW,
  },
  'content-changed': {
    because: 'the content is not the same as when it was made',
    advice: ASK_FOR_ORIGINAL,
  },
  'signature-mismatch': {
    because: 'it does not match the content and the certificate that come with it',
    advice: ASK_FOR_ORIGINAL,
  },
  'certificate-substituted': {
    because: 'its certificate was swapped for another',
    advice: ASK_FOR_ORIGINAL,
  },
  'change-forbidden': {
    because: 'the document was changed afterwards in a way that is not allowed',
    advice: ASK_FOR_ORIGINAL,
  },
  'certificate-revoked': {
    because: 'a certificate behind it was revoked, and nothing proves that it was made before that',
    advice: ASK_FOR_OTHER_CERTIFICATE,
  },
  'content-missing': {
    because: 'the content that it belongs to is not in this file',
    advice: 'Ask the sender for that content, and have the two checked together.',
  },
  'content-covered': {
    because: 'something that was added later hides a part of the page',
    advice: COMPARE,
  },
  'content-unsigned': {
    because: 'the file has a part that nobody signed',
    advice: 'Ask the sender to sign the whole file.',
  },
  'change-unrecognised': {
    because: 'the document was changed afterwards in a way that may matter',
    advice: COMPARE,
  },
  'format-unsupported': {
    because: 'it is of a kind that this service cannot check',
    advice: ASK_FOR_OTHER_KIND,
  },
  'algorithm-unsupported': {
    because: 'it relies on a method that this service cannot check',
    advice: ASK_FOR_OTHER_KIND,
  },
  'signature-too-complex': {
    because: 'it is too large for this service to check',
    advice: ASK_FOR_OTHER_KIND,
  },
  'certificate-missing': {
    because: 'it lacks the certificate that says who made it',
    advice: 'Ask the sender to sign it again and to include the certificate.',
  },
  'algorithm-weak': {
    because: 'it relies on an outdated method that can be forged',
    advice: 'Ask the sender to sign it again with current software and a current certificate.',
  },
  'chain-untrusted': {
    because: 'its certificate does not come from an issuer that your workspace trusts',
    advice:
      "If you know the issuer, ask an administrator to add it to the workspace's trusted roots " +
      'or trusted lists, and check the file again.',
  },
  'chain-invalid': {
    because: 'its certificate was issued against the rules that bind its issuer',
    advice: ASK_FOR_OTHER_CERTIFICATE,
  },
  'certificate-unfit': {
    because: 'its certificate was issued for another purpose',
    advice: ASK_FOR_OTHER_CERTIFICATE,
  },
  'certificate-expired': {
    because: 'a certificate behind it has expired, and nothing proves that it was made before that',
    advice: 'Ask the sender to sign it again with a current certificate and a timestamp.',
  },
  'certificate-not-yet-valid': {
    because: 'it was made before a certificate behind it became valid',
    advice: ASK_FOR_NEW,
  },
  'revocation-unknown': {
    because: 'it is not known whether a certificate behind it has been revoked',
    advice: 'Check the file again later.',
  },
  'trusted-list-stale': {
    because: 'a trusted list that it depends on is out of date',
    advice: 'Ask whoever runs this service to refresh the trusted lists, and check the file again.',
  },
  'timestamp-in-future': {
    because: 'it states a time that has not come yet',
    advice: 'Ask whoever runs this service to check its clock.',
  },
  'timestamp-broken': {
    because: 'a timestamp on it is damaged, or belongs to something else',
    advice: ASK_FOR_ORIGINAL,
  },
};

/** The issuer is on a trusted list, with a status such as withdrawn. */
const NOT_APPROVED: Fault = {
  because: 'the trusted list did not approve its issuer at the time that counts',
  advice: ASK_FOR_OTHER_CERTIFICATE,
};

/** None says that the entry is valid, since another reason may keep it from that. */
const NOTES: Record<Exclude<ReasonCode, FaultCode>, string> = {
  'timestamp-untrusted':
    'A timestamp on it could not be confirmed, so that timestamp was not taken as proof of its time.',
  'revocation-not-confirmed':
    'An issuer could not be asked about revocation, so its earlier answer in the file was used. A ' +
    'revocation between that answer and the timestamp would not show.',
  'revoked-after-signing':
    'A certificate behind it was revoked later. A trusted timestamp proves that it was made ' +
    'before that revocation, which therefore does not count against it.',
};

export function hasReason({ reasons }: Entry, code: string): boolean {
  return reasons.some((reason) => reason.code === code);
}

/** The leading fault first. */
export function faultsOf(...entries: Entry[]): Fault[] {
  return (Object.keys(FAULTS) as FaultCode[]).flatMap((code) =>
    entries
      .filter((entry) => hasReason(entry, code))
      .map(({ trustService }) =>
        code === 'chain-untrusted' && trustService ? NOT_APPROVED : FAULTS[code],
      ),
  );
}

export function notesOn(entry: Entry): string[] {
  return Object.entries(NOTES).flatMap(([code, note]) => (hasReason(entry, code) ? [note] : []));
}
