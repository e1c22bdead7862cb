import { CheckFailed } from '../asn1/check-failed.js';
import { named, validityOf } from '../certificates/describe-certificate.js';
import { ValidationDataUnobtainable } from '../long-term/errors.js';
import { Inquiry, statusQueries } from '../long-term/inquiry.js';
import { publishedCrl } from '../long-term/published-files.js';
import type { ValidationSources } from '../long-term/validation-data.js';
import {
  type CertificateStatus,
  checkFresh,
  expiryOf,
  isAsNewAs,
} from '../revocation/certificate-status.js';
import { readCrlStatus } from '../revocation/crl.js';
import { readOcspStatus } from '../revocation/ocsp.js';
import {
  namesNoCrl,
  namesRevocationSource,
  needsNoCheck,
} from '../revocation/revocation-sources.js';
import { embeddedStatuses, keyOf, type Link } from './embedded-status.js';
import type { Material } from './material.js';
import { type Reason, reason } from './reasons.js';
import type { RevocationReport } from './report.js';

/** How old a shared answer may be, for a certificate that is judged at the present time. */
const REUSE_FOR_NOW_MS = 60_000;
/** A timestamp may state only the second in which it was made. */
const TIMESTAMP_PRECISION_MS = 1000;

export interface Question extends Link {
  material: Material;
  /** The certificate must not have been revoked by then. */
  at: Date;
  /**
   * An answer older than this may have missed a revocation, so the sources are asked. The default
   * is `at`.
   */
  since?: Date;
  /** If no source answers, an embedded answer that was current at this earlier time will do. */
  orAt?: Date;
  /**
   * The certificate is an OCSP responder's. A responder that needs a check itself cannot vouch for
   * it.
   */
  ofResponder?: boolean;
}

export interface RevocationFinding {
  reasons: Reason[];
  outcome: RevocationReport['status'];
  /** The answer that decided it. */
  evidence?: CertificateStatus;
  isEmbedded?: boolean;
}

export function needsStatus({ certificate: { raw } }: Link): boolean {
  return namesRevocationSource(raw) && !needsNoCheck(raw);
}

/**
 * The revocation checks of one verification, which share their answers and a limit on requests.
 *
 * ETSI EN 319 102-1, 5.2.5.4, calls an answer fresh if it is newer than the validation time less a
 * maximum age. An answer in the file settles the matter if it is fresh with a maximum of zero.
 * Otherwise the sources are asked. What they give, or failing that what the file has, must be fresh
 * with the clause's default maximum, the time from `thisUpdate` to `nextUpdate`.
 */
export class RevocationChecker {
  private readonly inquiry?: Inquiry;
  /** A string is the reason why no source answered. */
  private readonly fetched = new Map<
    string,
    { answer: CertificateStatus | string; askedSince: Date }
  >();

  constructor(
    private readonly now: Date,
    sources?: ValidationSources,
  ) {
    this.inquiry = sources && new Inquiry(sources);
  }

  /**
   * Call it only for a link in a valid path to a trust anchor, since it may fetch the certificate's
   * URLs.
   */
  async check(question: Question): Promise<RevocationFinding> {
    const { certificate, material, at, since = at, orAt = at } = question;
    const statuses: CertificateStatus[] = [];
    for (const status of embeddedStatuses(question, material)) {
      if (!(await this.faultIn(status, question))) statuses.push(status);
    }
    const isCurrent = (status: CertificateStatus, time: Date): boolean => expiryOf(status) > time;
    const isSettled = statuses.some(
      (status) => status.revokedAt ?? (isCurrent(status, at) && isAsNewAs(status, since)),
    );

    let fetched: CertificateStatus | undefined;
    if (needsStatus(question) && !isSettled) {
      const answer = await this.ask(question, this.askedSinceFor(since));
      if (typeof answer === 'string') {
        const evidence = decisiveAmong(statuses.filter((status) => isCurrent(status, orAt)));
        if (!evidence)
          return { outcome: 'unknown', reasons: [reason('revocation-unknown', answer)] };
        const isAboutStampedSigner = at < this.now && !question.orAt && !question.ofResponder;
        const reasons = isAboutStampedSigner ? [reason('revocation-not-confirmed', answer)] : [];
        return { outcome: 'good', evidence, isEmbedded: true, reasons };
      }
      statuses.push((fetched = answer));
    }
    const evidence = decisiveAmong(statuses);
    if (!evidence) return { outcome: 'not-required', reasons: [] };
    const { revokedAt } = evidence;
    const found = { evidence, isEmbedded: evidence !== fetched };
    if (!revokedAt) return { ...found, outcome: 'good', reasons: [] };
    const detail = `${named(certificate)} was revoked at ${revokedAt.toISOString()}.`;
    // Only a timestamp puts `at` before now.
    const isOlder = at < revokedAt && at < this.now;
    const code = isOlder ? 'revoked-after-signing' : 'certificate-revoked';
    return { ...found, outcome: 'revoked', reasons: [reason(code, detail)] };
  }

  /** Decides which cached answers, fetched by other verifications, may be used. */
  private askedSinceFor(since: Date): Date {
    const now = this.now.getTime();
    if (since.getTime() === now) return new Date(now - REUSE_FOR_NOW_MS);
    return new Date(Math.min(since.getTime() + TIMESTAMP_PRECISION_MS, now));
  }

  private async ask(question: Question, askedSince: Date): Promise<CertificateStatus | string> {
    const key = keyOf(question);
    const had = this.fetched.get(key);
    if (had && (typeof had.answer === 'string' || had.askedSince >= askedSince)) return had.answer;
    const answer = await this.fetch(question, askedSince);
    this.fetched.set(key, { answer, askedSince });
    return answer;
  }

  private async fetch(question: Question, askedSince: Date): Promise<CertificateStatus | string> {
    const { certificate, issuer } = question;
    // With a key for each certificate, a CRL can be answered with an excerpt.
    const queries = statusQueries(certificate, issuer, askedSince).map((query) =>
      query.about
        ? { ...query, key: `${query.key} ${certificate.fingerprint256}`, wholeKey: query.key }
        : query,
    );
    if (!this.inquiry || queries.length === 0) {
      return `${named(certificate)} names a revocation source that cannot be asked from here.`;
    }
    try {
      return await this.inquiry.ask(certificate, queries, async (answer, { kind }) => {
        const status =
          kind === 'ocsp'
            ? readOcspStatus(answer, certificate, issuer, question.mayAnswer)
            : readCrlStatus(publishedCrl(answer), certificate, issuer);
        const expiresAt = checkFresh(status, this.now);
        const fault = await this.faultIn(status, question);
        if (fault) throw new CheckFailed(fault);
        return { ...status, expiresAt };
      });
    } catch (error) {
      if (error instanceof ValidationDataUnobtainable) return error.message;
      throw error;
    }
  }

  private async faultIn(status: CertificateStatus, about: Question): Promise<string | undefined> {
    const { responder, revokedAt, thisUpdate } = status;
    if (!revokedAt && thisUpdate > validityOf(about.certificate).notAfter) {
      return 'it is from after the certificate expired';
    }
    if (!responder || needsNoCheck(responder.raw)) return undefined;
    if (about.ofResponder) {
      const isOwnSource = responder.raw.equals(about.certificate.raw) && namesNoCrl(responder);
      return isOwnSource ? undefined : 'it rests on too many responders';
    }
    const { issuer, material } = about;
    const question = { certificate: responder, issuer, material, at: thisUpdate };
    const { reasons } = await this.check({ ...question, ofResponder: true });
    return reasons.length > 0 ? 'its responder is revoked, or cannot be checked' : undefined;
  }
}

/** The answer with the earliest revocation, or else the newest. */
function decisiveAmong(statuses: CertificateStatus[]): CertificateStatus | undefined {
  const revoked = earliest(statuses.map(({ revokedAt }) => revokedAt));
  return statuses
    .filter(({ revokedAt }) => revokedAt === revoked)
    .sort((a, b) => b.thisUpdate.getTime() - a.thisUpdate.getTime())[0];
}

export function earliest(times: (Date | undefined)[]): Date | undefined {
  return times.filter((time) => time !== undefined).sort((a, b) => a.getTime() - b.getTime())[0];
}
