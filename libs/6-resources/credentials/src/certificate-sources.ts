import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { MIB } from '#data';
import { Outbound } from '#outbound';
import type { SourceQuery, ValidationSources } from '#pki';
import { SandboxCa } from './sandbox-ca.js';

const TIMEOUTS_MS = { ocsp: 5000, caIssuers: 5000, crl: 15_000 };
/** A response may be valid for a week, but a revocation must be noticed sooner than that. */
const MAX_KEPT_MS = 600_000;

interface OpenRequest {
  askedAt: number;
  answer: Promise<Buffer>;
  /** The follow-up request, sent when this one ends, for callers that need a newer response. */
  next?: Promise<Buffer>;
}

/** Fetches OCSP responses, CRLs and issuers' certificates from the URLs in certificates. */
@Injectable()
export class CertificateSources implements ValidationSources {
  private readonly open = new Map<string, OpenRequest>();
  private readonly origins = new WeakMap<Buffer, { askedAt: number; etag?: string }>();
  private readonly kept = new LRUCache<string, Buffer>({
    max: 10_000,
    maxSize: 64 * MIB,
    sizeCalculation: (answer, key) => answer.length + key.length,
  });

  readonly cache = {
    get: (key: string, askedSince?: Date): Buffer | undefined => {
      const answer = this.kept.get(key);
      return answer && isLateEnough(this.askedAt(answer), askedSince) ? answer : undefined;
    },
    set: (key: string, answer: Buffer, expiresAt: Date): void => {
      const ttl = Math.min(expiresAt.getTime() - Date.now(), MAX_KEPT_MS);
      const held = this.kept.peek(key);
      const isOvertaken = held && this.askedAt(held) > this.askedAt(answer);
      if (ttl > 0 && !isOvertaken) this.kept.set(key, answer, { ttl });
    },
  };

  constructor(
    private readonly outbound: Outbound,
    private readonly sandbox: SandboxCa,
  ) {}

  /** Concurrent identical queries share one request, if it was sent recently enough for them. */
  fetch(query: SourceQuery): Promise<Buffer> {
    const open = this.open.get(query.key);
    if (!open) return this.start(query);
    if (isLateEnough(open.askedAt, query.askedSince)) return open.answer;
    const sendNext = (): Promise<Buffer> => this.open.get(query.key)?.answer ?? this.start(query);
    return (open.next ??= open.answer.then(sendNext, sendNext));
  }

  /** When the request behind a result of `fetch` was sent, in milliseconds since 1970. */
  askedAt(answer: Buffer): number {
    return this.origins.get(answer)?.askedAt ?? 0;
  }

  wait(ms: number): Promise<void> {
    return setTimeout(ms);
  }

  localCrl(certificate: Buffer, asOf?: Date): Promise<Buffer | undefined> {
    return this.sandbox.crlFor(certificate, asOf);
  }

  private start(query: SourceQuery): Promise<Buffer> {
    const askedAt = Date.now();
    const answer = this.request(query, askedAt).finally(() => this.open.delete(query.key));
    this.open.set(query.key, { askedAt, answer });
    return answer;
  }

  private async request(query: SourceQuery, askedAt: number): Promise<Buffer> {
    const { kind, url, request, maxBytes, key } = query;
    // A CRL is requested after every timestamp. The ETag avoids downloading an unchanged one.
    const held = request ? undefined : this.kept.get(key);
    const heldTag = held && this.origins.get(held)?.etag;
    const { status, bytes, etag } = await this.outbound.request(url, {
      method: request ? 'POST' : 'GET',
      headers: request
        ? { 'content-type': 'application/ocsp-request' }
        : { 'cache-control': 'no-cache', ...(heldTag && { 'if-none-match': heldTag }) },
      body: request,
      timeoutMs: TIMEOUTS_MS[kind],
      maxReplyBytes: maxBytes,
      allowHttp: true,
    });
    if (status === 304 && heldTag) {
      this.origins.set(held, { askedAt, etag: heldTag });
      return held;
    }
    if (status !== 200) throw new Error(`status ${status}`);
    this.origins.set(bytes, { askedAt, etag });
    return bytes;
  }
}

function isLateEnough(askedAt: number, askedSince: Date | undefined): boolean {
  return !askedSince || askedAt >= askedSince.getTime();
}
