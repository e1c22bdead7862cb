import type { ErrorReport, Signature } from '#api-types';

type ErrorName = ErrorReport['name'];

interface Advice {
  title: string;
  /** The general advice, used unless `byReason` has an entry for the error's reason or quota. */
  remedy: string;
  byReason?: Record<string, string>;
}

const FIELD = 'Name an empty signature field in fieldName, or leave it out to get a new one.';
const PLACE = "Correct the field's page and position, then send it again.";
const RENEW = 'Renew the credential under Credentials, then send the document again.';
const ANOTHER = 'Send the document again with another credential.';
const CODE = 'Ask for a new one-time code, and send the document again with it.';

const ADVICE: Partial<Record<ErrorName, Advice>> = {
  DOCUMENT_REJECTED: {
    title: 'The document cannot be signed',
    remedy: 'Correct the document or the options, then send it again.',
    byReason: {
      'not-a-pdf': 'Send a PDF, or sign this file with the format cades, which takes any file.',
      empty: 'Check that the file was written whole before it was sent.',
      damaged: 'Save it again with the program that made it, and send the new file.',
      'dynamic-xfa': 'Send it again without an appearance, or print it to a plain PDF first.',
      'password-required': 'Send it again with its password.',
      'unsupported-encryption': 'Save a copy without encryption, or with a password alone.',
      'not-xml': 'Send well-formed XML, or choose the packaging enveloping, which takes any file.',
      'doctype-forbidden': 'Remove the DOCTYPE, or choose the packaging detached.',
      'profile-mismatch': 'Choose the profile of this kind of invoice, or none.',
      'changes-forbidden': 'Ask its author for a copy that allows signing.',
      'already-signed': 'Only a first signature can certify. Send it again without certify.',
      'field-already-signed': FIELD,
      'not-a-signature-field': FIELD,
      'field-name-invalid': FIELD,
      'seed-values-unmet':
        'Give what the field demands, such as a reason, a digest or a higher level.',
      'position-required': PLACE,
      'page-not-found': PLACE,
      'anchor-not-found': 'Give words that the document has as text, or a page and a position.',
      'outside-page': PLACE,
      'appearance-invalid': "Change the appearance's text, image or size, then send it again.",
      'too-complex': 'Save a simpler copy, such as by printing it to PDF, and send that.',
    },
  },
  CREDENTIAL_REJECTED: {
    title: 'The credential could not sign',
    remedy: 'Check the credential with its provider, then send the document again.',
    byReason: {
      expired: RENEW,
      unauthorized: RENEW,
      'pin-required': RENEW,
      'wrong-pin': 'Renew the credential with the right PIN, then send the document again.',
      revoked: ANOTHER,
      deleted: ANOTHER,
      'signer-removed': ANOTHER,
      'no-validation-data': 'Send it again at level B or T, or with another credential.',
      'otp-required': CODE,
      'otp-invalid': CODE,
      'otp-locked': 'Wait 15 minutes, then try again with a new code.',
    },
  },
  RATE_LIMITED: {
    title: 'It ran out of time',
    remedy: 'Send it again.',
    byReason: {
      expired:
        'Retry it within 7 days, or send it again. To let signatures wait longer, raise the time in the queue under API keys, Change delivery.',
      'signer-busy': 'Wait a few seconds, then send it again with a new code.',
    },
  },
  OUTCOME_UNKNOWN: {
    title: "The provider's answer was lost",
    remedy: 'It was not billed, and is not repeated by itself. Send it again if you still need it.',
  },
  QUOTA_EXCEEDED: {
    title: 'The organization has no room for it',
    remedy: 'Ask your operator for more. The overview shows the use of each quota.',
    byReason: {
      'storage-bytes':
        'Erase signatures that you no longer need, or ask your operator for more. The overview shows how much is stored.',
      'signatures-month':
        'Wait for the next month, or ask your operator for more. Erasing signatures makes no room.',
    },
  },
  CANCELLED: {
    title: 'It was cancelled',
    remedy: 'Nothing was signed or billed. Send it again if you still need it.',
  },
};

const LOWER = 'Extend it to level T, which needs no revocation data.';

const NOT_EXTENDED: Advice = {
  title: 'The file cannot be extended',
  remedy: 'Verify the file to see what is wrong with it.',
  byReason: {
    unsigned: 'Sign the file first.',
    'signature-broken': 'Ask the sender for the file as it was signed.',
    'content-missing': 'Send it again, together with the file that it signs.',
    'password-required': 'Send it again with its password.',
    'chain-untrusted': 'If you trust its issuer, add that root under Settings, and send it again.',
    'certificate-expired': LOWER,
    'no-validation-data': LOWER,
  },
};

const OTHERWISE: Advice = {
  title: 'The service could not finish it',
  remedy: "Send it again. If it fails the same way, give the signature's id to your operator.",
};

export function adviceOn(
  { name, details }: ErrorReport,
  kind?: Signature['kind'],
): { title: string; remedy: string } {
  const { title, remedy, byReason } =
    kind === 'extension' && name === 'DOCUMENT_REJECTED'
      ? NOT_EXTENDED
      : (ADVICE[name] ?? OTHERWISE);
  return { title, remedy: byReason?.[(details.reason ?? details.quota) as string] ?? remedy };
}
