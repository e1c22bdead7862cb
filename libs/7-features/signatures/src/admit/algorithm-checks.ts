import type { Narrowing } from '#credentials';
import { InvalidField } from '#errors';
import { type FormatName, formatNamed } from '#formats';
import {
  algorithmOf,
  type AlgorithmOptions,
  chooseAlgorithm,
  type DigestAlgorithm,
  type SigningAlgorithm,
} from '#pki';
import { checkingOptions, type Intake } from './document-intake.js';

/**
 * The digest with which each document will be signed, unless a PDF's field demands another. Throws
 * if the options, the hashes and the key do not go together.
 *
 * @param offered What the credential can do.
 * @param fieldOf Where a document stands in the request, for errors.
 */
export function digestsOf(
  intakes: Intake[],
  options: AlgorithmOptions,
  offered: SigningAlgorithm[],
  fieldOf: (index: number) => string,
): DigestAlgorithm[] {
  const { digestAlgorithms } = checkingOptions(() => chooseAlgorithm(offered, options));
  const asked = options.digestAlgorithm;
  return intakes.map(({ hasHash, digest, hashAlgorithm }, index) => {
    if (!hasHash) return digestAlgorithms[0];
    const actual = digest ? algorithmOf(Buffer.from(digest, 'hex')) : 'SHA-256';
    const field = fieldOf(index);
    if (!hashAlgorithm && actual !== (asked ?? 'SHA-256')) {
      const fault = `must be a ${asked ?? 'SHA-256'} digest, and has the length of ${actual}`;
      throw new InvalidField(
        `${field}.hash`,
        asked ? fault : `${fault}. Name that in hashAlgorithm`,
      );
    }
    if (digestAlgorithms.includes(actual)) return actual;
    const cause = asked ? `digestAlgorithm is ${asked}` : 'this credential signs no other digest';
    const fault = `must be ${digestAlgorithms.join(' or ')}, since ${cause}`;
    throw new InvalidField(`${field}.hashAlgorithm`, fault);
  });
}

/** Absent unless the format can write only some of a key's algorithms. */
export function narrowingFor(options: { format?: FormatName }): Narrowing | undefined {
  const format = options.format && formatNamed(options.format);
  if (!format?.usableAlgorithms) return undefined;
  return (offered, leaf) => checkingOptions(() => format.usableAlgorithms!(offered, leaf));
}
