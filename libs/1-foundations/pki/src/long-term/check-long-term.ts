import { X509Certificate } from 'node:crypto';
import { findIssuer, isSelfSigned } from '../certificates/certificate-checks.js';
import { needsNoCheck, revocationSourcesOf } from '../revocation/revocation-sources.js';
import { LongTermImpossible } from './errors.js';

/**
 * Throws `LongTermImpossible` if no answer from any source could bring this chain (leaf first) to
 * level LT. `localRoots` are the authorities for which `ValidationSources.localCrl` answers.
 */
export function checkLongTermPossible(
  chain: readonly Buffer[],
  localRoots: readonly Buffer[] = [],
): void {
  const certificates = chain.map((der) => new X509Certificate(der));
  const unvisited = new Set(certificates);
  let [next] = certificates;
  while (next && !isSelfSigned(next)) {
    unvisited.delete(next);
    const issuer = findIssuer(next, unvisited, new Date());
    const { ocsp, crl, caIssuers } = revocationSourcesOf(next.raw);
    const isLocal = localRoots.some((root) => issuer?.raw.equals(root));
    if (ocsp.length + crl.length === 0 && !isLocal && !needsNoCheck(next.raw)) {
      throw LongTermImpossible.noSource(next);
    }
    if (!issuer && caIssuers.length === 0) throw LongTermImpossible.noIssuer(next);
    next = issuer;
  }
}
