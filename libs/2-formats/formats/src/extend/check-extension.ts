import type { ReasonCode, SignatureLevel } from '#pki';
import type { Examined, ExaminedEntry } from './examine-signed.js';
import { ExtensionRefused, refusalFor } from './extension-refused.js';

const LEVELS: (SignatureLevel | null)[] = [null, 'B', 'T', 'LT', 'LTA'];
/** Damage that leaves the signature's own bytes intact. */
const DAMAGE: ReasonCode[] = ['change-forbidden', 'timestamp-broken'];
/** With any of these, the signer's revocation data cannot be fetched, or would prove nothing. */
const CHAIN_FAULTS: ReasonCode[] = [
  'chain-untrusted',
  'chain-invalid',
  'certificate-unfit',
  'certificate-expired',
  'certificate-not-yet-valid',
  'certificate-revoked',
];
/** What an extension must never bring about. */
const HARM: ReasonCode[] = [...DAMAGE, 'change-unrecognised', 'content-unsigned'];

export function reaches({ level }: ExaminedEntry, wanted: SignatureLevel): boolean {
  return LEVELS.indexOf(level) >= LEVELS.indexOf(wanted);
}

/** Throws `ExtensionRefused` for what can be told before a timestamp is bought. */
export function checkExtensible({ entries }: Examined, level: SignatureLevel): void {
  const named = entries.map((entry, index) => ({ ...entry, name: nameOf(entries, index) }));
  for (const { intact, reasons, name } of named) {
    const code = intact === false ? reasons[0] : reasons.find((it) => DAMAGE.includes(it));
    if (code) throw refusalFor(code, `${name} is broken`, 'signature-broken');
  }
  if (entries.length === 0) {
    throw new ExtensionRefused('unsigned', 'The file has no signature to extend. Sign it first.');
  }
  if (level !== 'LTA' && !entries.some(({ kind }) => kind === 'signature')) {
    const message = 'The file has only timestamps. To renew them, extend it to level LTA.';
    throw new ExtensionRefused('unsigned', message);
  }
  for (const entry of named) {
    const { kind, intact, reasons, name } = entry;
    if (reasons.includes('content-missing')) {
      throw refusalFor('content-missing', `${name} cannot be checked`);
    }
    if (!intact)
      throw refusalFor(reasons[0]!, `${name} cannot be checked`, 'signature-unsupported');
    if (kind !== 'signature') continue;
    if (!entry.level) {
      const message = `${name} is in no ETSI format, so it has no level to raise.`;
      throw new ExtensionRefused('signature-unsupported', message);
    }
    const fault = reasons.find((it) => CHAIN_FAULTS.includes(it));
    if (fault && level !== 'T' && !reaches(entry, 'LT')) {
      throw refusalFor(fault, `${name} cannot reach level ${level}`);
    }
  }
}

/**
 * Throws unless every signature is as sound as it was, and has the level.
 *
 * @param obstacle Why some validation data was not fetched.
 */
export function checkExtended(
  before: Examined,
  after: Examined,
  level: SignatureLevel,
  obstacle?: ExtensionRefused,
): void {
  const [was, is] = [before, after].map(({ entries }) =>
    entries.filter(({ kind }) => kind !== 'document-timestamp'),
  ) as [ExaminedEntry[], ExaminedEntry[]];
  const isHarmed = (entry: ExaminedEntry, index: number): boolean =>
    !reaches(entry, was[index]!.level ?? entry.level!) ||
    entry.reasons.some((it) => HARM.includes(it) && !was[index]!.reasons.includes(it));
  if (is.length !== was.length || after.entries.some((it) => !it.intact) || is.some(isHarmed)) {
    const message = 'Adding to this file would break a signature or timestamp in it.';
    throw new ExtensionRefused('changes-forbidden', message);
  }
  if (is.every((entry) => entry.kind !== 'signature' || reaches(entry, level))) return;
  const message = `The validation data that level ${level} needs cannot be completed for this file.`;
  throw obstacle ?? new ExtensionRefused('no-validation-data', message);
}

/** As a verification lists it. */
function nameOf(entries: ExaminedEntry[], index: number): string {
  const kind = entries[index]!.kind.replace('-', ' ');
  return entries.length === 1 ? `The ${kind}` : `The ${kind} at place ${index + 1}`;
}
