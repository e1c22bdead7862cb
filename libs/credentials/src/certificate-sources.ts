import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { SourceQuery, ValidationSources } from '#ades';
import { MIB, Outbound } from '#platform';
import { SandboxCa } from './sandbox-ca.js';

const TIMEOUTS_MS = { ocsp: 5000, caIssuers: 5000, crl: 15_000 };
/** An answer may be good for a week, but a revocation should not go unseen for so long. */
const MAX_KEPT_MS = 600_000;

/** OCSP answers, CRLs and issuers' certificates, from the URLs that certificates name. */
@Injectable()
export class CertificateSources implements ValidationSources {
  private readonly fetching = new Map<string, Promise<Buffer>>();
  private readonly kept = new LRUCache<string, Buffer>({
    max: 10_000,
    maxSize: 64 * MIB,
    sizeCalculation: (answer, key) => answer.length + key.length,
  });

  readonly cache = {
    get: (key: string): Buffer | undefined => this.kept.get(key),
    set: (key: string, answer: Buffer, expiresAt: Date): void => {
      const ttl = Math.min(expiresAt.getTime() - Date.now(), MAX_KEPT_MS);
      if (ttl > 0) this.kept.set(key, answer, { ttl });
    },
  };

  constructor(
    private readonly outbound: Outbound,
    private readonly sandbox: SandboxCa,
  ) {}

  /** Those who ask the same at once share one request. */
  fetch(query: SourceQuery): Promise<Buffer> {
    const answer =
      this.fetching.get(query.key) ??
      this.request(query).finally(() => this.fetching.delete(query.key));
    this.fetching.set(query.key, answer);
    return answer;
  }

  localCrl(certificate: Buffer): Promise<Buffer | undefined> {
    return this.sandbox.crlFor(certificate);
  }

  private async request({ kind, url, request, maxBytes }: SourceQuery): Promise<Buffer> {
    const { status, bytes } = await this.outbound.request(url, {
      method: request ? 'POST' : 'GET',
      headers: request && { 'content-type': 'application/ocsp-request' },
      body: request,
      timeoutMs: TIMEOUTS_MS[kind],
      maxReplyBytes: maxBytes,
      allowHttp: true,
    });
    if (status !== 200) throw new Error(`status ${status}`);
    return bytes;
  }
}
