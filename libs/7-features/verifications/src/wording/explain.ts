import type { Account, Conclusion, Entry, EntryAccount, Explainable } from './account.js';
import { factsAbout } from './entry-facts.js';
import { evidenceFor } from './evidence.js';
import { faultsOf, notesOn } from './reasons.js';
import { bytesOf, capitalized, commonNameOf, quoted, shown, timeOf } from './text.js';

const VERDICTS = {
  VALID: { label: 'Valid', tone: 'good', is: 'is valid' },
  INDETERMINATE: { label: 'Not confirmed', tone: 'warning', is: 'could not be confirmed' },
  INVALID: { label: 'Not valid', tone: 'bad', is: 'is not valid' },
} as const;

const NOUNS: Record<Entry['kind'], string> = {
  signature: 'signature',
  countersignature: 'countersignature',
  'document-timestamp': 'timestamp',
};

const MAX_NAMES = 3;
const NAMES = new Intl.ListFormat('en-GB');

type Lead = Conclusion & Pick<Account, 'advice'>;

export function explain(verification: Explainable): Account {
  const { id, document, createdAt, signatures: entries } = verification;
  const places = placesOf(entries);
  return {
    ...leadOf(verification),
    entries: entries.map((entry, at) => accountOf(entry, places[at]!)),
    document: {
      'File name': document.name ? shown(document.name) : undefined,
      Size: bytesOf(document.size),
      'SHA-256': document.sha256,
      Checked: timeOf(createdAt),
      'Report number': id,
    },
  };
}

function leadOf({ verdict, signatures: entries }: Explainable): Lead {
  if (verdict === 'UNSIGNED') {
    return {
      label: 'Not signed',
      tone: 'neutral',
      sentence: 'This file has no digital signature.',
      advice:
        'A typed name or a picture of a signature cannot be checked. If the signature came as a ' +
        'separate file, have the two checked together.',
    };
  }
  if (verdict === 'VALID') return validLead(entries);

  const { label, tone, is } = VERDICTS[verdict];
  const worst = entries.filter((entry) => entry.verdict === verdict);
  const [fault] = faultsOf(...worst);
  const culprit = worst.find((entry) => faultsOf(entry)[0] === fault)!;
  const place = placesOf(entries)[entries.indexOf(culprit)];
  const subject = place ? `${NOUNS[culprit.kind]} ${place}` : `its ${NOUNS[culprit.kind]}`;
  const warning = `Do not rely on this document${verdict === 'INVALID' ? '' : ' yet'}`;
  const sentence = `${warning}: ${subject} ${is}, because ${fault!.because}.`;
  return { label, tone, sentence, advice: fault!.advice };
}

function validLead(entries: Entry[]): Lead {
  const signatures = entries.filter(({ kind }) => kind !== 'document-timestamp');
  if (signatures.length === 0) {
    return {
      label: 'Timestamp only',
      tone: 'neutral',
      sentence: 'Nobody has signed this document, but a valid timestamp proves when it existed.',
      advice: 'If you expected a signature, ask the sender for the signed file.',
    };
  }
  const names = [...new Set(signatures.map(({ signer }) => quoted(commonNameOf(signer!.subject))))];
  const others = names.length > MAX_NAMES ? names.splice(MAX_NAMES - 1) : [];
  if (others.length > 0) names.push(`${others.length} others`);
  const valid = signatures.length === 1 ? 'the signature is valid' : 'every signature is valid';
  const isChanged = signatures.some(({ laterChanges }) =>
    laterChanges.some(({ kind }) => kind === 'form-filling' || kind === 'annotations'),
  );
  const isPartial = signatures.some(
    ({ kind, format, coversWholeDocument }) =>
      kind === 'signature' && format !== 'pades' && !coversWholeDocument,
  );
  const { label, tone } = VERDICTS.VALID;
  return {
    label,
    tone,
    sentence: `This document was signed by ${NAMES.format(names)}, and ${valid}.`,
    advice:
      'Check that this is who you expected.' +
      (isChanged ? ' Form entries or comments were changed after a signature, as it allows.' : '') +
      (isPartial ? ' Not every signature covers the whole file.' : ''),
  };
}

function accountOf(entry: Entry, place: string): EntryAccount {
  const { label, tone, is } = VERDICTS[entry.verdict];
  const noun = NOUNS[entry.kind];
  const [fault, ...further] = faultsOf(entry);
  return {
    title: `${capitalized(noun)} ${place}`.trim(),
    label,
    tone,
    sentence: `This ${noun} ${is}${fault ? `, because ${fault.because}` : ''}.`,
    remarks: [...further.map(({ because }) => `Also, ${because}.`), ...notesOn(entry)],
    facts: factsAbout(entry),
    evidence: evidenceFor(entry),
  };
}

/** Such as "1 of 2". Empty for the only entry of its kind. */
function placesOf(entries: Entry[]): string[] {
  const counts = { signature: 0, countersignature: 0, 'document-timestamp': 0 };
  const numbers = entries.map(({ kind }) => ++counts[kind]);
  return entries.map(({ kind }, at) =>
    counts[kind] > 1 ? `${numbers[at]} of ${counts[kind]}` : '',
  );
}
