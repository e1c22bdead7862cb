import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Page } from '#database';
import type { SignatureEntry } from '#pki';
import { type HeldList, qualifyCertificate } from '#trusted-lists';
import { HeldLists } from './held-lists.js';

const MAX_KEPT = 5000;
/** A certificate expires, and a list goes stale, with no change to either. */
const KEPT_MS = 60_000;

export type Listed = Pick<SignatureEntry, 'trustService' | 'qualification'>;

interface Holder {
  /** PEM, the signer's own first. */
  certificates: string[];
  revokedAt: Date | null;
}

const UNLISTED: Listed = { trustService: null, qualification: null };

/** Adds what the lists say of a credential's certificate. All count, whichever a workspace trusts. */
@Injectable()
export class CertificateQualifier {
  private readonly kept = new LRUCache<string, Listed>({ max: MAX_KEPT, ttl: KEPT_MS });
  private keptFor: HeldList[] = [];

  constructor(private readonly held: HeldLists) {}

  async one<Credential extends Holder>(credential: Credential): Promise<Credential & Listed> {
    const listed = await this.listed(credential.certificates);
    return { ...credential, ...listed, ...(credential.revokedAt && { qualification: null }) };
  }

  async page<Credential extends Holder>(
    page: Page<Credential>,
  ): Promise<Page<Credential & Listed>> {
    const data: (Credential & Listed)[] = [];
    for (const credential of page.data) data.push(await this.one(credential));
    return { ...page, data };
  }

  private async listed(certificates: string[]): Promise<Listed> {
    const lists = this.held.all;
    if (lists.length === 0) return UNLISTED;
    if (lists !== this.keptFor) this.kept.clear();
    this.keptFor = lists;
    const key = createHash('sha256').update(certificates.join()).digest('base64');
    let listed = this.kept.get(key);
    if (listed) return listed;

    const chain = certificates.map((pem) => Buffer.from(pem.replace(/-----.*/g, ''), 'base64'));
    listed = qualifyCertificate(chain, lists, new Date());
    this.kept.set(key, listed);
    // A page of credentials gives way after each chain.
    await setImmediate();
    return listed;
  }
}
