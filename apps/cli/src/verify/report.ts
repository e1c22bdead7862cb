import type { Verification, VerifiedSignature } from '#client';
import type { Cause } from '../sign/failures.js';

/** With several files, the first verdict in this list that any file has sets the exit status. */
const EXIT_STATUSES = { INVALID: 2, 'NOT VERIFIED': 1, UNSIGNED: 4, INDETERMINATE: 3 };
/** Terminal control characters, and characters that break or reorder a line. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

const KINDS: Record<VerifiedSignature['kind'], string> = {
  signature: 'Signature',
  countersignature: 'Countersignature',
  'document-timestamp': 'Document timestamp',
};

const QUALIFICATIONS: Record<NonNullable<VerifiedSignature['qualification']>, string> = {
  QESig: 'yes, a qualified signature (QESig)',
  QESeal: 'yes, a qualified seal (QESeal)',
  'AdESig-QC': 'no, an advanced signature with a qualified certificate (AdESig-QC)',
  'AdESeal-QC': 'no, an advanced seal with a qualified certificate (AdESeal-QC)',
  QTSA: 'yes, a qualified timestamp (QTSA)',
};

export interface FileOutcome {
  input: string;
  verification?: Verification;
  /** The files that `--extract` wrote. */
  extracted?: string[];
  /** The file that `--report` wrote. */
  report?: string;
  error?: Cause;
}

export function exitStatusOf(outcomes: FileOutcome[]): number {
  const verdicts = outcomes.flatMap((it) => [verdictOf(it), ...(it.error ? ['NOT VERIFIED'] : [])]);
  return Object.entries(EXIT_STATUSES).find(([verdict]) => verdicts.includes(verdict))?.[1] ?? 0;
}

export function asText(outcome: FileOutcome): string {
  const { input, verification, extracted = [], report, error } = outcome;
  return escaped([
    `${input}: ${verdictOf(outcome)}`,
    ...(error ? [`  ${error.message}`] : []),
    ...(verification?.signatures.flatMap(linesOf) ?? []),
    ...extracted.map((path) => `  Extracted ${path}`),
    ...(report ? [`  Saved the report as ${report}`] : []),
  ]);
}

export function asJson(files: FileOutcome[]): string {
  return escaped(JSON.stringify({ files }, null, 2).split('\n'));
}

function verdictOf({ verification }: FileOutcome): string {
  return verification?.verdict ?? 'NOT VERIFIED';
}

function linesOf(entry: VerifiedSignature, index: number): string[] {
  const { signer, provenTime, timestampTime, claimedTime } = entry;
  const proof = entry.qualifiedTime ? 'qualified' : 'trusted';
  const time =
    (provenTime && `${provenTime}, by a ${proof} timestamp`) ??
    (timestampTime && `${timestampTime}, by an untrusted timestamp`) ??
    (claimedTime && `${claimedTime}, by the signer's own word`);
  const service = serviceOf(entry);
  const facts: [string, string | null | undefined][] = [
    ['Signer', signer?.subject],
    ['Issuer', signer && `${entry.trusted ? 'trusted' : 'not trusted'}: ${signer.issuer}`],
    ['Qualified', entry.qualification ? QUALIFICATIONS[entry.qualification] : service && 'no'],
    ['Service', service],
    ['Intact', entry.intact === null ? 'could not be checked' : entry.intact ? 'yes' : 'no'],
    ['Time', time],
    ['ETSI', [entry.indication, entry.subIndication].filter(Boolean).join(', ')],
    ['Level', entry.level],
    ['Format', entry.format],
    ...entry.signedData.map(({ name, sha256 }): [string, string] => [
      'Signs',
      `${name ?? 'data'}, SHA-256 ${sha256}`,
    ]),
    ['Field', entry.fieldName],
    ['Reason', entry.reason],
    ['Location', entry.location],
    ['Certifies', entry.certification],
    ...entry.laterChanges.map(({ verdict, description }): [string, string] => [
      'Later',
      `${verdict}: ${description}`,
    ]),
    ...entry.reasons.map(({ code, message }): [string, string] => ['Note', `${code}: ${message}`]),
    ...entry.reasons
      .flatMap(({ places }) => places ?? [])
      .map(({ page, x, y, width, height }): [string, string] => [
        'Covered',
        `page ${page}, x ${x}, y ${y}, ${width} by ${height} points`,
      ]),
  ];
  return [
    `  ${index + 1}. ${KINDS[entry.kind]}: ${entry.verdict}`,
    ...facts.flatMap(([label, value]) => (value ? [`     ${label.padEnd(10)}${value}`] : [])),
  ];
}

function serviceOf({ trustService, trustedListSequence }: VerifiedSignature): string | null {
  if (!trustService) return null;
  const { name, provider, status, territory } = trustService;
  return `${name}, of ${provider}: ${status} on list ${trustedListSequence} of ${territory}`;
}

/** Uses JSON's escape syntax, so that JSON output keeps its meaning. */
function escaped(lines: string[]): string {
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return lines.map((line) => line.replace(CONTROLS, escape)).join('\n');
}
