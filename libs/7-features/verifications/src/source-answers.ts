import type { CertificateSources } from '#credentials';
import { MIB } from '#data';
import { Deadline } from '#lifecycle';
import type { SourceQuery } from '#pki';
import type { Answers, Pass } from './verify-task.js';

/** Long enough for one OCSP responder to time out, and for the fallback CRL to be fetched. */
const MAX_WAIT_MS = 10_000;
const MAX_ROUNDS = 8;
const MAX_BYTES = 16 * MIB;
const CRLS_IN_A_ROUND = 4;

/** The revocation answers that one verification has fetched, kept between its passes. */
export class SourceAnswers {
  readonly known: Answers = { cached: {}, fetched: {} };
  private waitLeftMs = MAX_WAIT_MS;
  private rounds = 0;
  private bytes = 0;

  constructor(private readonly sources: CertificateSources) {}

  get mayAsk(): boolean {
    return this.waitLeftMs > 0 && this.rounds < MAX_ROUNDS && this.bytes < MAX_BYTES;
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
      this.sources.cache.set(key, this.known.fetched[key] as Buffer, expiresAt);
    }
  }

  private async obtain(query: SourceQuery, deadline: Deadline): Promise<void> {
    const { cached, fetched } = this.known;
    // If a query is asked again, the cached answer was not good enough.
    const { key, askedSince } = query;
    const kept = key in cached ? undefined : this.sources.cache.get(key, askedSince);
    const answer = kept ?? (await deadline.race(this.fetch(query), () => 'no answer came in time'));
    if (kept) cached[key] = { answer: kept, askedAt: this.sources.askedAt(kept) };
    else fetched[key] = answer;
    this.bytes += answer.length;
  }

  private fetch(query: SourceQuery): Promise<Buffer | string> {
    return this.sources.fetch(query).catch((error: Error) => error.message);
  }
}
