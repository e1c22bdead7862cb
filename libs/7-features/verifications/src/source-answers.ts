import type { CertificateSources } from '#credentials';
import { MIB } from '#data';
import { Deadline } from '#lifecycle';
import { excerptOfCrl, faultOf, LARGE_CRL_BYTES, type SourceQuery } from '#pki';
import type { Answers, Pass } from './verify-task.js';

/** Long enough for one OCSP responder to time out, and for the fallback CRL to be fetched. */
const MAX_WAIT_MS = 10_000;
const MAX_ROUNDS = 8;
const MAX_BYTES = 16 * MIB;
const CRLS_IN_A_ROUND = 4;
/** An answer that may not be needed is copied to the thread only if it is this small. */
const MAX_GUESS_BYTES = 16_384;

/** The revocation answers that one verification has fetched, kept between its passes. */
export class SourceAnswers {
  readonly known: Answers = { cached: {}, fetched: {}, excerpts: { cached: {}, fetched: {} } };
  /** Where the answers are cached for other verifications, by the keys of this one's queries. */
  readonly sharedKeys = new Map<string, string>();
  private waitLeftMs = MAX_WAIT_MS;
  private rounds = 0;
  private bytes = 0;

  constructor(
    private readonly sources: CertificateSources,
    private readonly organizationId: string,
  ) {}

  get mayAsk(): boolean {
    return this.waitLeftMs > 0 && this.rounds < MAX_ROUNDS && this.bytes < MAX_BYTES;
  }

  /** Starts with what is cached for these `sharedKeys` of earlier verifications. It fetches nothing. */
  guess(sharedKeys: Iterable<[key: string, sharedKey: string]>): void {
    for (const [key, sharedKey] of sharedKeys) {
      const answer = this.sources.cache.get(sharedKey);
      if (!answer || answer.length > MAX_GUESS_BYTES) continue;
      this.known.cached[key] = { answer, askedAt: this.sources.askedAt(answer) };
    }
  }

  async ask(wanted: SourceQuery[]): Promise<void> {
    // A CRL is large, and is often wanted only because its certificate's OCSP answer is missing.
    const small = wanted.filter(({ kind }) => kind !== 'crl');
    const queries = small.length > 0 ? small : wanted.slice(0, CRLS_IN_A_ROUND);
    const deadline = Deadline.in(this.waitLeftMs);
    await Promise.all(queries.map((query) => this.obtain(query, deadline)));
    this.waitLeftMs = Math.floor(deadline.leftMs);
    this.rounds++;
  }

  /** Caches the answers that a pass has validated, for later verifications to use. */
  share({ sound }: Pass): void {
    for (const { key, expiresAt } of sound) {
      // An excerpt holds for one certificate. Its whole CRL is kept already.
      if (key in this.known.excerpts.fetched) continue;
      this.sources.cache.set(
        this.sharedKeys.get(key)!,
        this.known.fetched[key] as Buffer,
        expiresAt,
      );
    }
  }

  private async obtain(query: SourceQuery, deadline: Deadline): Promise<void> {
    const { cached, fetched } = this.known;
    const { key, wholeKey = key, askedSince } = query;
    this.sharedKeys.set(key, wholeKey);
    // If a query is asked again, the cached answer was not good enough.
    const kept = key in cached ? undefined : this.sources.cache.get(wholeKey, askedSince);
    const answer =
      kept ??
      (await deadline.race(
        this.fetch({ ...query, key: wholeKey }),
        () => 'no answer came in time',
      ));
    const small = this.shortened(answer, query, kept ? 'cached' : 'fetched');
    if (kept && typeof small !== 'string') {
      cached[key] = { answer: small, askedAt: this.sources.askedAt(kept) };
    } else {
      fetched[key] = small;
    }
    this.bytes += small.length;
  }

  /** A large CRL has been checked already, so a pass gets only what it says of the certificate. */
  private shortened(
    answer: Buffer | string,
    { key, about }: SourceQuery,
    origin: keyof Answers['excerpts'],
  ): Buffer | string {
    if (!about || typeof answer === 'string' || answer.length <= LARGE_CRL_BYTES) return answer;
    try {
      const { crl, index } = excerptOfCrl(answer, about);
      this.known.excerpts[origin][key] = index;
      return crl;
    } catch (error) {
      return faultOf(error);
    }
  }

  private fetch(query: SourceQuery): Promise<Buffer | string> {
    return this.sources.fetch(this.organizationId, query).catch((error: Error) => error.message);
  }
}
