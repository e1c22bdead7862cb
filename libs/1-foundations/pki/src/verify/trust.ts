import type { X509Certificate } from 'node:crypto';
import { faultOf } from '../asn1/check-failed.js';
import { issuerLine } from '../certificates/describe-certificate.js';
import { parseCertificate, remembered } from '../certificates/parsed-once.js';
import { CLOCK_SKEW_MS } from '../revocation/certificate-status.js';
import { buildPaths, linksOf, type Path } from './build-paths.js';
import { checkValidity, judgePath, type Use } from './judge-path.js';
import { listedPaths, type ListedTrust, type Listing } from './listed-trust.js';
import type { Material } from './material.js';
import { type Reason, reason, verdictOf } from './reasons.js';
import type { TrustContext } from './report.js';
import { type Question, RevocationChecker, type RevocationFinding } from './revocation-checker.js';

type Circumstances = Pick<Question, 'material' | 'at' | 'since' | 'orAt' | 'mayAnswer'>;

const anchorsOf = remembered((roots: readonly Buffer[]) => roots.map(parseCertificate));

/** What was found about a certificate, and the path that it was found on. */
export interface Standing {
  reasons: Reason[];
  path: Path;
  /** The path ends at a trust anchor. Otherwise it is as long as the available issuers make it. */
  isAnchored: boolean;
  /** For the certificates whose revocation was checked. */
  findings?: Map<X509Certificate, RevocationFinding>;
  /** The service on a trusted list that the certificate chains to. */
  listing?: Listing;
}

/**
 * Judges certificates by a workspace's roots and trusted lists, for one verification. An empty list
 * of reasons means trusted.
 */
export class Trust {
  readonly now: Date;
  /** The earliest time at which the whole file is known to have existed. */
  readonly existedAt: Date;
  readonly anchors: X509Certificate[];
  readonly needsWholeChains: TrustContext['needsWholeChains'];
  readonly listed?: ListedTrust;
  private readonly revocation: RevocationChecker;

  constructor({ trustedRoots, listed, now, sources, needsWholeChains }: TrustContext) {
    this.needsWholeChains = needsWholeChains;
    this.now = this.existedAt = now;
    this.anchors = anchorsOf(trustedRoots);
    this.listed = listed;
    this.revocation = new RevocationChecker(now, sources);
  }

  /** The same trust, for an enclosed file that a trusted timestamp around it dates. */
  provenAt(existedAt: Date): Trust {
    return existedAt < this.existedAt
      ? Object.assign(Object.create(this) as Trust, { existedAt })
      : this;
  }

  judgeSigner(signer: X509Certificate, material: Material, at: Date): Promise<Standing> {
    return this.judge(signer, 'signing', { material, at });
  }

  /**
   * A timestamp cannot prove its own validity, since whoever has its key can state any time. So its
   * authority must be valid and not revoked `at` the time that a later timestamp proves, or else
   * now.
   */
  async judgeAuthority(
    authority: X509Certificate,
    stated: Date,
    { material, at, since }: Circumstances,
  ): Promise<Standing> {
    const isAhead = stated.getTime() > this.now.getTime() + CLOCK_SKEW_MS;
    const standing = await this.judge(authority, 'timestamping', {
      material,
      at,
      since,
      orAt: stated,
    });
    const reasons = [
      ...(isAhead ? [reason('timestamp-in-future')] : []),
      ...checkValidity(authority, stated),
      ...standing.reasons,
    ];
    return { ...standing, reasons };
  }

  private async judge(leaf: X509Certificate, use: Use, when: Circumstances): Promise<Standing> {
    const byLists = await this.judgeByLists(leaf, use, when);
    if (byLists && verdictOf(byLists.reasons) === 'VALID') return byLists;
    const byRoots = await this.judgeByRoots(leaf, use, when);
    if (!byLists) return byRoots;
    const isRevoked = verdictOf(byLists.reasons) === 'INVALID';
    const rootsDecide =
      verdictOf(byRoots.reasons) === 'VALID' || (byRoots.isAnchored && !isRevoked);
    if (!rootsDecide) return byLists;
    return { ...byRoots, listing: { ...byLists.listing, qualification: null } };
  }

  private async judgeByRoots(
    leaf: X509Certificate,
    use: Use,
    when: Circumstances,
  ): Promise<Standing> {
    const { anchored, longest } = buildPaths(leaf, when.material.certificates, this.anchors);
    const best = await bestOf(anchored, (path) => this.judgeAnchored(path, use, when));
    if (best) return best;
    const detail = `The chain ends at the issuer "${issuerLine(longest.at(-1) ?? leaf)}".`;
    return { reasons: [reason('chain-untrusted', detail)], path: longest, isAnchored: false };
  }

  private async judgeByLists(
    leaf: X509Certificate,
    use: Use,
    when: Circumstances,
  ): Promise<(Standing & { listing: Listing }) | undefined> {
    if (!this.listed) return undefined;
    const { at, orAt: stated, material } = when;
    const paths = listedPaths(this.listed, { leaf, use, at, stated }, material.certificates);
    return bestOf(paths, async ({ path, listing }) => {
      if (!listing.isInForce) return { reasons: listing.reasons, path, isAnchored: false, listing };
      // For an authority that is listed itself, its status takes the place of its expiry.
      const asOf = path.length === 1 ? (stated ?? at) : at;
      const { mayAnswer } = listing;
      const standing = await this.judgeAnchored(path, use, { ...when, at: asOf, mayAnswer });
      return { ...standing, reasons: [...standing.reasons, ...listing.reasons], listing };
    });
  }

  private async judgeAnchored(path: Path, use: Use, when: Circumstances): Promise<Standing> {
    const faults = await judgePath(path, use, when.at);
    if (faults.length > 0) return { reasons: faults, path, isAnchored: true };
    return this.checkRevocation(path, when);
  }

  /**
   * Checks from the trust anchor down, so that no URL is fetched from a certificate whose issuer is
   * revoked.
   */
  private async checkRevocation(path: Path, when: Circumstances): Promise<Standing> {
    const reasons: Reason[] = [];
    const findings = new Map<X509Certificate, RevocationFinding>();
    for (const link of linksOf(path).reverse()) {
      const finding = await this.revocation.check({ ...link, ...when }).catch(unusable);
      findings.set(link.certificate, finding);
      reasons.push(...finding.reasons);
      if (verdictOf(reasons) === 'INVALID') break;
    }
    return { reasons, path, isAnchored: true, findings };
  }
}

/** The first that is valid, or else the first whose path was sound enough to check revocation. */
async function bestOf<Candidate, Result extends Standing>(
  candidates: Candidate[],
  judge: (candidate: Candidate) => Promise<Result>,
): Promise<Result | undefined> {
  const failed: Result[] = [];
  for (const candidate of candidates) {
    const standing = await judge(candidate);
    if (verdictOf(standing.reasons) === 'VALID') return standing;
    failed.push(standing);
  }
  return failed.find(({ findings }) => findings) ?? failed[0];
}

function unusable(error: unknown): RevocationFinding {
  const detail = `A certificate's revocation details cannot be used (${faultOf(error)}).`;
  return { outcome: 'unknown', reasons: [reason('revocation-unknown', detail)] };
}
