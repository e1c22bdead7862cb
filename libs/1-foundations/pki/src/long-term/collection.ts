import type { X509Certificate } from 'node:crypto';
import { CheckFailed } from '../asn1/check-failed.js';
import { findIssuer, isSelfSigned } from '../certificates/certificate-checks.js';
import { type CertificateStatus, checkFresh, isAsNewAs } from '../revocation/certificate-status.js';
import { readCrlStatus } from '../revocation/crl.js';
import { type MayAnswer, readOcspStatus } from '../revocation/ocsp.js';
import { namesNoCrl, needsNoCheck, revocationSourcesOf } from '../revocation/revocation-sources.js';
import { CertificateRevoked, LongTermImpossible, ValidationDataUnobtainable } from './errors.js';
import { Inquiry, issuerQueries, nonceQueries, statusQueries, unlessFailing } from './inquiry.js';
import type { IssuerFinder } from './issuer-finder.js';
import { publishedCertificates, publishedCrl } from './published-files.js';
import {
  missingFrom,
  type SourceQuery,
  type ValidationData,
  type ValidationSources,
} from './validation-data.js';

const MAX_CHAIN_LENGTH = 10;
const MAX_RESPONDERS = 2;
const ISSUER_LIFE_MS = 86_400_000;
/** One CRL of the largest size, and others beside it. */
const MAX_MIB = 128;
/** A CRL above this is embedded only if nothing else will do. */
const BULKY_CRL_BYTES = 2 ** 20;
/**
 * An answer up to this much older than the timestamp may come from a server whose clock is behind.
 */
const MAX_CLOCK_LAG_MS = 3000;

const READERS: Record<'ocspResponses' | 'crls', typeof readOcspStatus> = {
  ocspResponses: readOcspStatus,
  crls: readCrlStatus,
};

type Kind = keyof typeof READERS;

interface Link {
  certificate: X509Certificate;
  issuer: X509Certificate;
  /**
   * OCSP responders whose own status is being checked. Their answers cannot be used for that check.
   */
  inDoubt: X509Certificate[];
}

interface Evidence extends CertificateStatus {
  kind: Kind;
  answer: Buffer;
  expiresAt: Date;
}

/** Which revocation answers are wanted. */
export interface Preferences {
  /** Answers that were requested before this time, on this process's clock, are not used. */
  askedSince?: Date;
  /**
   * An answer from before this time, on the timestamp authority's clock, is used only if no newer
   * one is available.
   */
  stampedAt?: Date;
  /** Fails rather than take a bulky CRL in place of an OCSP responder that may soon be back. */
  waitsForOcsp?: boolean;
  /** This certificate signed before this time, so a later revocation of it is data like any other. */
  proven?: { certificate: X509Certificate; at: Date };
  /** Only for a path to a listed service. */
  mayAnswer?: MayAnswer;
}

/** Collects the validation data of one signature, one chain at a time. */
export class Collection {
  readonly data: ValidationData = { certificates: [], ocspResponses: [], crls: [] };
  private readonly inquiry: Inquiry;

  constructor(
    private readonly sources: ValidationSources,
    private readonly issuers: IssuerFinder,
    private readonly known: Partial<ValidationData>,
    private readonly preferences: Preferences,
  ) {
    this.inquiry = new Inquiry(sources);
  }

  async addChainOf(leaf: X509Certificate): Promise<void> {
    let certificate = leaf;
    for (let length = 1; !this.has(certificate); length++) {
      this.data.certificates.push(certificate.raw);
      if (isSelfSigned(certificate)) return;
      if (length === MAX_CHAIN_LENGTH) {
        throw new LongTermImpossible(leaf, `has no root within ${length} certificates`);
      }
      const issuer = await this.issuerOf(certificate);
      await this.addStatus({ certificate, issuer, inDoubt: [] });
      certificate = issuer;
    }
  }

  private has({ raw }: X509Certificate): boolean {
    return this.data.certificates.some((other) => other.equals(raw));
  }

  private async issuerOf(certificate: X509Certificate): Promise<X509Certificate> {
    const atHand = await this.issuers.issuerOf(certificate);
    if (atHand) return atHand;
    const queries = issuerQueries(certificate);
    if (queries.length === 0) throw LongTermImpossible.noIssuer(certificate);
    const { issuer, published } = await this.inquiry.ask(certificate, queries, (answer) => {
      const published = publishedCertificates(answer);
      const issuer = findIssuer(certificate, published, new Date());
      if (!issuer) throw new CheckFailed('it did not issue this one');
      return { issuer, published, expiresAt: new Date(Date.now() + ISSUER_LIFE_MS) };
    });
    this.issuers.pool.push(...published);
    return (await this.issuers.issuerOf(certificate)) ?? issuer;
  }

  private async addStatus(link: Link): Promise<void> {
    const { certificate } = link;
    if (needsNoCheck(certificate.raw)) return;
    this.add(certificate, (await this.evidenceAtHand(link)) ?? (await this.newEvidence(link)));
  }

  private add(certificate: X509Certificate, evidence: Evidence): void {
    const { kind, answer, revokedAt, responder } = evidence;
    const { proven } = this.preferences;
    if (revokedAt && !(proven?.certificate.raw.equals(certificate.raw) && proven.at < revokedAt)) {
      throw new CertificateRevoked(certificate, revokedAt);
    }
    if (responder && !this.has(responder)) this.data.certificates.push(responder.raw);
    this.data[kind].push(...missingFrom(this.data[kind], [answer]));
    if (this.data.crls.reduce((sum, crl) => sum + crl.length, 0) > MAX_MIB * 2 ** 20) {
      throw new LongTermImpossible(certificate, `brings the signature's CRLs past ${MAX_MIB} MiB`);
    }
  }

  private async evidenceAtHand(link: Link): Promise<Evidence | undefined> {
    for (const kind of ['ocspResponses', 'crls'] as const) {
      const known = this.known[kind] ?? [];
      for (const answer of [...known, ...this.data[kind]]) {
        const evidence = await unlessFailing(() => this.check(kind, answer, link));
        if (evidence && (known.includes(answer) || !this.mayBeBettered(evidence, link))) {
          return evidence;
        }
      }
    }
    return undefined;
  }

  /** Asking again gives the same CRL, but an OCSP responder may have a newer answer. */
  private mayBeBettered(evidence: Evidence, { certificate }: Link): boolean {
    const { stampedAt } = this.preferences;
    if (!stampedAt || evidence.revokedAt || isAsNewAs(evidence, stampedAt)) return false;
    return revocationSourcesOf(certificate.raw).ocsp.length > 0;
  }

  private async newEvidence(link: Link): Promise<Evidence> {
    const { certificate, issuer } = link;
    const { askedSince, stampedAt } = this.preferences;
    const queries = statusQueries(certificate, issuer, askedSince);
    if (queries.length === 0) {
      const local = await this.sources.localCrl?.(certificate.raw, stampedAt);
      if (!local) throw LongTermImpossible.noSource(certificate);
      return this.check('crls', local, link);
    }
    const first = await this.ask(queries, link);
    if (this.preferences.waitsForOcsp && isBulky(first) && queries[0]?.kind === 'ocsp') {
      const fault = 'its OCSP responder gave no usable answer, and its CRL is a large last resort';
      if (!first.revokedAt) throw new ValidationDataUnobtainable(certificate, [fault]);
    }
    // If the answer is a CRL, the OCSP responders have just failed.
    if (!stampedAt || first.kind === 'crls' || !this.mayBeBettered(first, link)) return first;
    const second = await this.askAgain(link, stampedAt.getTime() - first.thisUpdate.getTime());
    return second && (second.revokedAt || second.thisUpdate > first.thisUpdate) ? second : first;
  }

  /** Called after an OCSP answer that is `lagMs` older than the timestamp. */
  private async askAgain(link: Link, lagMs: number): Promise<Evidence | undefined> {
    let { askedSince } = this.preferences;
    if (lagMs <= MAX_CLOCK_LAG_MS) {
      await this.sources.wait?.(lagMs);
      askedSince = new Date();
    }
    const queries = nonceQueries(link.certificate, link.issuer, askedSince);
    return unlessFailing(() => this.ask(queries, link));
  }

  private ask(queries: SourceQuery[], link: Link): Promise<Evidence> {
    return this.inquiry.ask(link.certificate, queries, (answer, { kind }) =>
      kind === 'ocsp'
        ? this.check('ocspResponses', answer, link)
        : this.check('crls', publishedCrl(answer), link),
    );
  }

  private async check(kind: Kind, answer: Buffer, link: Link): Promise<Evidence> {
    const status = READERS[kind](answer, link.certificate, link.issuer, this.preferences.mayAnswer);
    const expiresAt = checkFresh(status, new Date());
    if (status.responder) await this.checkResponder(status.responder, link);
    return { ...status, kind, answer, expiresAt };
  }

  private async checkResponder(responder: X509Certificate, link: Link): Promise<void> {
    if (link.inDoubt.some(({ raw }) => raw.equals(responder.raw))) {
      if (link.certificate.raw.equals(responder.raw) && namesNoCrl(responder)) return;
      throw new CheckFailed('its responder vouches for itself');
    }
    const inDoubt = [...link.inDoubt, responder];
    if (inDoubt.length > MAX_RESPONDERS) throw new CheckFailed('it rests on too many responders');
    await this.addResponderStatus({ ...link, certificate: responder, inDoubt }, link).catch(
      (cause: unknown) => {
        const fault = cause instanceof CertificateRevoked ? 'is revoked' : 'cannot be checked';
        throw new CheckFailed(`its responder's certificate ${fault}`, { cause });
      },
    );
  }

  /**
   * A responder may name no source, or only itself. RFC 6960, 4.2.2.2.1, leaves that case to the
   * client. Its issuer's CRL is added if that can be had, since strict validators ask for it.
   */
  private async addResponderStatus(link: Link, answered: Link): Promise<void> {
    const { certificate: responder, issuer } = link;
    if (needsNoCheck(responder.raw)) return;
    if (!namesNoCrl(responder)) return this.addStatus(link);
    const crls = statusQueries(answered.certificate, issuer).filter(({ kind }) => kind === 'crl');
    const listed = await unlessFailing(() => this.ask(crls, link));
    if (listed && (listed.revokedAt || !isBulky(listed))) this.add(responder, listed);
    else if (revocationSourcesOf(responder.raw).ocsp.length > 0) await this.addStatus(link);
  }
}

function isBulky({ answer }: Evidence): boolean {
  return answer.length > BULKY_CRL_BYTES;
}
