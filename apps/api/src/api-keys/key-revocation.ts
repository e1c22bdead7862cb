import { Injectable } from '@nestjs/common';
import { ApiKeys, type Author, type Caller, CALLER_CACHE_MS } from '#accounts';
import { pause } from '#lifecycle';
import { Signatures } from '#signatures';
import { Overloaded } from '../overload/overloaded.js';

const ADMISSION_MS = 250;
/** One key may use only half, so that a leaked key cannot block its own deletion. */
const MAX_OPEN = { organization: 128, key: 64 };

@Injectable()
export class KeyRevocation {
  /** Deletions in progress, counted by the caller's organization id and by its key id. */
  private readonly open = new Map<string, number>();

  constructor(
    private readonly keys: ApiKeys,
    private readonly signatures: Signatures,
  ) {}

  /** This call has no rate limit, so an organization's concurrent calls are limited here. */
  async revokeOwn(caller: Caller, id: string, cancelWaiting?: boolean): Promise<void> {
    const { organization, actor } = caller;
    const openOf = (owner: string): number => this.open.get(owner) ?? 0;
    const count = (step: number): void => {
      for (const owner of [organization.id, actor.id]) {
        if (openOf(owner) + step > 0) this.open.set(owner, openOf(owner) + step);
        else this.open.delete(owner);
      }
    };
    if (openOf(organization.id) >= MAX_OPEN.organization || openOf(actor.id) >= MAX_OPEN.key) {
      throw new Overloaded('time');
    }
    count(1);
    try {
      await this.revoke(caller, id, cancelWaiting);
    } finally {
      count(-1);
    }
  }

  /**
   * Cancelling also works on a key that is already deleted, so an interrupted call can be repeated.
   */
  async revoke(by: Author, id: string, cancelWaiting = false): Promise<void> {
    await this.keys.delete(by, id, { evenIfDeleted: cancelWaiting });
    if (!cancelWaiting) return;
    await this.signatures.cancelWaitingOfKey(by, id);
    // Other processes accept the key's signatures for as long as they have it cached.
    await pause(CALLER_CACHE_MS + ADMISSION_MS);
    await this.signatures.cancelWaitingOfKey(by, id);
  }
}
