import type { X509Certificate } from 'node:crypto';
import { hasSigned } from '../certificates/certificate-checks.js';

/** The file's author chooses the certificates, which can form exponentially many paths. */
const MAX_SIGNATURE_CHECKS = 64;
const MAX_LENGTH = 10;
const MAX_PATHS = 8;

/** A certificate, then each issuer. */
export type Path = [X509Certificate, ...X509Certificate[]];

export interface Paths {
  /** Each path ends at a trust anchor. Only the issuers' signatures have been checked. */
  anchored: Path[];
  /** The longest path that the available issuers give. */
  longest: Path;
}

/**
 * A path ends at the first of `anchors`. At a `listed` certificate it also goes on, since the
 * services above that one have a say too.
 */
export function buildPaths(
  leaf: X509Certificate,
  pool: X509Certificate[],
  anchors: X509Certificate[],
  listed?: { certificatesOf(subject: string): X509Certificate[] },
): Paths {
  const trusted = new Set(anchors.map(idOf));
  const known = [...anchors, ...pool];
  const paths: Paths = { anchored: [], longest: [leaf] };
  let checks = 0;

  const extend = (path: Path, last: X509Certificate): void => {
    if (path.length > paths.longest.length) paths.longest = path;
    if (trusted.has(idOf(last))) {
      paths.anchored.push(path);
      return;
    }
    if (listed?.certificatesOf(last.subject).some((it) => idOf(it) === idOf(last))) {
      paths.anchored.push(path);
      if (last.subject === last.issuer) return;
    }
    if (path.length === MAX_LENGTH) return;
    const candidates = [...(listed?.certificatesOf(last.issuer) ?? []), ...known];
    const distinct = [...new Map(candidates.map((it) => [idOf(it), it])).values()];
    // An issuer that matches only by name may lack a key usage, which validation can then report.
    const likely = distinct.filter((other) => last.checkIssued(other));
    const namesakes = distinct.filter((other) => other.subject === last.issuer);
    for (const issuer of new Set([...likely, ...namesakes])) {
      if (path.some((member) => idOf(member) === idOf(issuer))) continue;
      if (++checks > MAX_SIGNATURE_CHECKS || paths.anchored.length >= MAX_PATHS) return;
      if (hasSigned(issuer, last)) extend([...path, issuer], issuer);
    }
  };
  extend([leaf], leaf);
  return paths;
}

/** Each certificate but the last, with its issuer. */
export function linksOf(path: Path): { certificate: X509Certificate; issuer: X509Certificate }[] {
  return path.slice(1).map((issuer, index) => ({ certificate: path[index] ?? issuer, issuer }));
}

function idOf(certificate: X509Certificate): string {
  return certificate.fingerprint256;
}
