import type { X509Certificate } from 'node:crypto';
import { isSelfSigned } from '../certificates/certificate-checks.js';
import { expiryOf } from '../revocation/certificate-status.js';
import type { MayAnswer } from '../revocation/ocsp.js';
import { buildPaths, linksOf } from './build-paths.js';
import { embeddedStatuses } from './embedded-status.js';
import type { Material } from './material.js';
import { needsStatus } from './revocation-checker.js';

/**
 * Whether the file has what level LT requires for these certificates: each chain, and a revocation
 * status for each certificate that names a source. A status must have been fresh at the time of the
 * timestamp. There must be at least one, or level T would count as LT.
 */
export function holdsValidationData(
  leaves: X509Certificate[],
  material: Material,
  anchors: X509Certificate[],
  stamped: Date,
  mayAnswer?: MayAnswer,
): boolean {
  try {
    const paths = leaves.map((leaf) => {
      const { anchored, longest } = buildPaths(leaf, material.certificates, anchors);
      return anchored[0] ?? (isSelfSigned(longest.at(-1) ?? leaf) ? longest : undefined);
    });
    if (!paths.every((path) => path !== undefined)) return false;
    const links = paths.flatMap(linksOf).map((link) => ({ ...link, mayAnswer }));
    const lacking = links.filter((link) =>
      embeddedStatuses(link, material).every((status) => expiryOf(status) <= stamped),
    );
    return lacking.length < links.length && !lacking.some(needsStatus);
  } catch {
    // A certificate has a key or an extension that cannot be read.
    return false;
  }
}
