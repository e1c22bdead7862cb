import { createHash } from 'node:crypto';
import { ChecksumMismatch } from '../errors.js';
import type { Write } from './destination.js';

/** Passes a stored file on as it arrives, over any number of attempts, and checks its SHA-256. */
export class Download {
  private readonly hash = createHash('sha256');
  private received = 0;
  /** Held back until the check, so that a damaged file never arrives whole. */
  private last: Buffer | undefined;

  constructor(
    private readonly id: string,
    private readonly sha256: string | undefined,
    private readonly write: Write,
  ) {}

  /** Takes one attempt's body. What earlier attempts brought is skipped. */
  readonly receive = async (chunks: AsyncIterable<Buffer> | Buffer[]): Promise<void> => {
    let at = 0;
    for await (const chunk of chunks) {
      const unseen = chunk.subarray(this.received - at);
      at += chunk.length;
      if (unseen.length === 0) continue;
      if (this.last) await this.write(this.last);
      this.last = unseen;
      this.hash.update(unseen);
      this.received = at;
    }
  };

  /** @param sha256 If it was not known at the start. */
  async finish(sha256 = this.sha256): Promise<void> {
    if (this.hash.digest('hex') !== sha256) {
      throw new ChecksumMismatch(`The file received for ${this.id} does not have its SHA-256.`);
    }
    await this.finishUnchecked();
  }

  /** For a file whose SHA-256 nobody knows beforehand. */
  async finishUnchecked(): Promise<void> {
    if (this.last) await this.write(this.last);
  }
}
