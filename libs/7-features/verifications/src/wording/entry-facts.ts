import type { Entry, Facts } from './account.js';
import { hasReason } from './reasons.js';
import { bytesOf, commonNameOf, linesOf, MAX_PARTS, quoted, shown, timeOf } from './text.js';

const QUALIFICATIONS: Record<NonNullable<Entry['qualification']>, string> = {
  QESig: 'Yes, it is a qualified electronic signature.',
  QESeal: 'Yes, it is a qualified electronic seal.',
  'AdESig-QC': 'No. It is an advanced electronic signature, made with a qualified certificate.',
  'AdESeal-QC': 'No. It is an advanced electronic seal, made with a qualified certificate.',
  QTSA: 'Yes, it is a qualified electronic timestamp.',
};

const CERTIFICATIONS: Record<NonNullable<Entry['certification']>, string> = {
  'no-changes': 'No later changes',
  'form-filling': 'Filling in forms and signing',
  annotations: 'Filling in forms, signing and comments',
};

type Change = Entry['laterChanges'][number];

const CHANGE_VERDICTS: Record<Change['verdict'], string> = {
  forbidden: 'Not allowed: ',
  unrecognised: 'May matter: ',
  permitted: 'Allowed: ',
};

export function factsAbout(entry: Entry): Facts {
  const { signer, reason, location, certification } = entry;
  const by = entry.kind === 'document-timestamp' ? 'Timestamp by' : 'Signed by';
  const places = entry.reasons.flatMap(({ places = [] }) => places);
  // Anyone can put any name in a certificate, attach someone else's, or forge a weak signature.
  const isConfirmed = entry.intact && entry.trusted && !hasReason(entry, 'algorithm-weak');
  return {
    [isConfirmed ? by : 'Unconfirmed name']: signer
      ? shown(commonNameOf(signer.subject))
      : 'None could be read.',
    'Certificate from': signer ? shown(commonNameOf(signer.issuer)) : undefined,
    'Qualified in the EU': qualificationOf(entry),
    When: whenOf(entry),
    'Stated reason': reason ? shown(reason) : undefined,
    'Stated place': location ? shown(location) : undefined,
    Covers: coverageOf(entry),
    'The signer allows': certification ? CERTIFICATIONS[certification] : undefined,
    'Changed later': changesOf(entry),
    'Hidden areas': linesOf(
      places,
      ({ page, x, y, width, height }) =>
        `Page ${page}: ${width} by ${height} points, ${x} from the left and ${y} from the top`,
    ),
  };
}

function qualificationOf({ verdict, qualification, trustService }: Entry): string | undefined {
  if (verdict !== 'VALID') return undefined;
  if (qualification) return QUALIFICATIONS[qualification];
  return trustService
    ? 'No. Its issuer is on a trusted list, but that list does not make it qualified in the EU.'
    : 'Not established. Its issuer was not found on a trusted list that the workspace uses.';
}

function whenOf(entry: Entry): string {
  const { kind, intact, provenTime, timestampTime, claimedTime } = entry;
  const proof = entry.qualifiedTime ? 'qualified' : 'trusted';
  // A sound timestamp on a broken signature proves nothing about this content.
  const proven = intact ? provenTime : null;
  const bound = kind === 'document-timestamp' ? '' : 'No later than ';
  const lines = [
    proven && `${bound}${timeOf(proven)}, as a ${proof} timestamp proves.`,
    !proven && timestampTime && `A timestamp states ${timeOf(timestampTime)}, which is not proven.`,
    claimedTime &&
      kind !== 'document-timestamp' &&
      `The signer's own clock said ${timeOf(claimedTime)}, which is no proof.`,
  ];
  return lines.filter(Boolean).join('\n') || 'Not known.';
}

function coverageOf(entry: Entry): string {
  const { intact, kind, coversWholeDocument, signedData } = entry;
  if (intact === null) return 'Could not be checked.';
  if (!intact) return 'Nothing that can be relied on.';
  if (kind === 'countersignature') return 'Another signature in this file.';
  if (entry.format === 'pades') {
    const name = signedData[0]?.name;
    const file = name ? `The whole of ${quoted(name)}` : 'The whole PDF';
    if (coversWholeDocument) return `${file}.`;
    const size = entry.revisionEnd ? `, which is its first ${bytesOf(entry.revisionEnd)}` : '';
    return `${file} as it was then${size}.`;
  }
  const parts = linesOf(
    signedData,
    ({ name }) => (name ? quoted(name) : 'A part without a name'),
    MAX_PARTS,
  );
  if (coversWholeDocument) return parts ? `All of the content:\n${parts}` : 'All of the content.';
  return parts ? `Only this part of the file:\n${parts}` : 'Only a part of the file.';
}

function changesOf(entry: Entry): string | undefined {
  if (!entry.intact) return undefined;
  const order = Object.keys(CHANGE_VERDICTS);
  const changes = entry.laterChanges.toSorted(
    (a, b) => order.indexOf(a.verdict) - order.indexOf(b.verdict),
  );
  // A change of an allowed kind may be the very one that hides content.
  const verdicts = hasReason(entry, 'content-covered')
    ? { ...CHANGE_VERDICTS, permitted: '' }
    : CHANGE_VERDICTS;
  return (
    linesOf(changes, ({ verdict, description }) => verdicts[verdict] + shown(description)) ??
    'Nothing in what it covers.'
  );
}
