import type { X509Certificate } from 'node:crypto';
import { isSelfSigned } from '../certificates/certificate-checks.js';
import { expiryOf, type StatusTimes } from '../revocation/certificate-status.js';
import type { MayAnswer } from '../revocation/ocsp.js';
import { buildPaths, linksOf } from './build-paths.js';
import { embeddedStatuses, statedStatuses } from './embedded-status.js';
import type { Material } from './material.js';
import { needsStatus } from './revocation-checker.js';

export interface LevelTerms {
  anchors: X509Certificate[];
  /** The time of the timestamp. A status must have been fresh then. */
  stamped: Date;
  mayAnswer?: MayAnswer;
  /** A chain that is not trusted must then be complete up to its root. */
  needsWholeChains: boolean;
}

interface Coverage {
  isComplete: boolean;
  hasStatus: boolean;
}

/**
 * Whether the file has what level LT requires: each chain, and a revocation status for each
 * certificate that names a source. There must be at least one, or level T would count as LT.
 *
 * Data is needed only below a trust anchor, and on a trusted list that is often the signer's issuer
 * or the timestamp authority itself. So where a chain has no anchor, only the signer is sure to need
 * a status, and nothing tells who may vouch for it.
 */
export function holdsValidationData(
  signer: X509Certificate,
  authority: X509Certificate,
  material: Material,
  { anchors, stamped, mayAnswer, needsWholeChains }: LevelTerms,
): boolean {
  const hasFresh = (statuses: StatusTimes[]): boolean =>
    statuses.some((status) => expiryOf(status) > stamped);
  const coverageOf = (leaf: X509Certificate): Coverage => {
    const { anchored, longest } = buildPaths(leaf, material.certificates, anchors);
    const links = linksOf(anchored[0] ?? longest).map((link) => ({ ...link, mayAnswer }));
    const lacking = links.filter((link) => !hasFresh(embeddedStatuses(link, material)));
    const hasStatus = lacking.length < links.length;
    const hasEnd = anchored.length > 0 || isSelfSigned(longest.at(-1)!);
    const isComplete = hasEnd && !lacking.some(needsStatus);
    if (isComplete || anchored.length > 0 || needsWholeChains) return { isComplete, hasStatus };
    if (leaf === authority) return { isComplete: true, hasStatus: false };
    const isStated = hasFresh(statedStatuses(leaf, material));
    return { isComplete: isStated, hasStatus: isStated };
  };
  try {
    const chains = [signer, authority].map(coverageOf);
    return chains.every((it) => it.isComplete) && chains.some((it) => it.hasStatus);
  } catch {
    // A certificate has a key or an extension that cannot be read.
    return false;
  }
}
