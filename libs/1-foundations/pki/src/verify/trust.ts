import type { X509Certificate } from 'node:crypto';
import { faultOf } from '../asn1/check-failed.js';
import { issuerLine } from '../certificates/describe-certificate.js';
import { parseCertificate } from '../certificates/parsed-once.js';
import { CLOCK_SKEW_MS } from '../revocation/certificate-status.js';
import { buildPaths, linksOf, type Path } from './build-paths.js';
import { checkValidity, judgePath, type Use } from './judge-path.js';
import type { Material } from './material.js';
import { type Reason, reason, verdictOf } from './reasons.js';
import type { TrustContext } from './report.js';
import { type Question, RevocationChecker, type RevocationFinding } from './revocation-checker.js';

type Circumstances = Pick<Question, 'material' | 'at' | 'since' | 'orAt'>;

/** What was found about a certificate, and the path that it was found on. */
export interface Standing {
  reasons: Reason[];
  path: Path;
  /** The path ends at a trust anchor. Otherwise it is as long as the available issuers make it. */
  isAnchored: boolean;
  /** For the certificates whose revocation was checked. */
  findings?: Map<X509Certificate, RevocationFinding>;
}

/**
 * Judges certificates by a workspace's roots, for one verification. An empty list of reasons means
 * trusted.
 */
export class Trust {
  readonly now: Date;
  readonly anchors: X509Certificate[];
  private readonly revocation: RevocationChecker;

  constructor({ trustedRoots, now, sources }: TrustContext) {
    this.now = now;
    this.anchors = trustedRoots.map(parseCertificate);
    this.revocation = new RevocationChecker(now, sources);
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
    const { anchored, longest } = buildPaths(leaf, when.material.certificates, this.anchors);
    let fromSoundPath: Standing | undefined;
    let fromFaultyPath: Standing | undefined;
    for (const path of anchored) {
      const faults = await judgePath(path, use, when.at);
      if (faults.length > 0) {
        fromFaultyPath ??= { reasons: faults, path, isAnchored: true };
        continue;
      }
      const standing = await this.checkRevocation(path, when);
      if (verdictOf(standing.reasons) === 'VALID') return standing;
      fromSoundPath ??= standing;
    }
    const detail = `The chain ends at the issuer "${issuerLine(longest.at(-1) ?? leaf)}".`;
    const reasons = [reason('chain-untrusted', detail)];
    return fromSoundPath ?? fromFaultyPath ?? { reasons, path: longest, isAnchored: false };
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

function unusable(error: unknown): RevocationFinding {
  const detail = `A certificate's revocation details cannot be used (${faultOf(error)}).`;
  return { outcome: 'unknown', reasons: [reason('revocation-unknown', detail)] };
}
