import type { X509Certificate } from 'node:crypto';
import { isSelfSigned } from '../certificates/certificate-checks.js';
import { Collection, type Preferences } from './collection.js';
import { LongTermImpossible, ValidationDataUnobtainable } from './errors.js';
import { IssuerFinder } from './issuer-finder.js';
import type { ValidationData, ValidationSources } from './validation-data.js';

/**
 * Like `collectValidationData`, for a certificate from anyone's file. It asks only about the members
 * of a sound path to a trust anchor, from the anchor down, so that no URL is fetched from a
 * certificate whose issuer is revoked.
 *
 * @param others Only the roots among them are used, to continue past an anchor that is no root.
 */
export async function collectForPath(
  path: X509Certificate[],
  others: X509Certificate[],
  sources: ValidationSources,
  known: Omit<Partial<ValidationData>, 'certificates'>,
  preferences: Preferences,
): Promise<ValidationData> {
  const [anchor, ...below] = path.toReversed();
  const roots = others.filter((it) => it.subject === anchor!.issuer && isSelfSigned(it));
  const issuers = new IssuerFinder([...path, ...roots]);
  const collection = new Collection(sources, issuers, known, preferences);
  // Validators that trust only the root want this part. The workspace does not need it.
  await collection.addChainOf(anchor!).catch((error: unknown) => {
    const isLacking =
      error instanceof LongTermImpossible || error instanceof ValidationDataUnobtainable;
    if (!isLacking) throw error;
  });
  for (const certificate of below) await collection.addChainOf(certificate);
  return collection.data;
}
