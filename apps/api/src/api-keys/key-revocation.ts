import { Injectable } from '@nestjs/common';
import { ApiKeys, type Author, CALLER_CACHE_MS } from '#accounts';
import { pause } from '#platform';
import { Signatures } from '#signatures';

const ADMISSION_MS = 250;

@Injectable()
export class KeyRevocation {
  constructor(
    private readonly keys: ApiKeys,
    private readonly signatures: Signatures,
  ) {}

  /** Cancelling works on a key that is already deleted, so a call that broke off can be repeated. */
  async revoke(by: Author, id: string, cancelWaiting = false): Promise<void> {
    await this.keys.delete(by, id, { evenIfDeleted: cancelWaiting });
    if (!cancelWaiting) return;
    await this.signatures.cancelWaitingOfKey(id);
    // Other processes accept the key's signatures for as long as they have it cached.
    await pause(CALLER_CACHE_MS + ADMISSION_MS);
    await this.signatures.cancelWaitingOfKey(id);
  }
}
