import type { OnApplicationShutdown } from '@nestjs/common';
import { Unavailable } from '#errors';
import type { Log } from '#log';
import { type S3Client, S3Failed } from './s3-client.js';

export class StorageUnavailable extends Unavailable {
  constructor() {
    super('The document store cannot be reached. Please retry.', { reason: 'storage' });
  }
}

/** The bucket, if one is configured. Any failed call is treated as an outage. */
export class Bucket implements OnApplicationShutdown {
  private isDown = false;
  private openReads = 0;

  constructor(
    private readonly client: S3Client | undefined,
    private readonly log: Log,
  ) {}

  get isSet(): boolean {
    return this.client !== undefined;
  }

  put(id: string, ciphertext: Buffer, signal: AbortSignal): Promise<void> {
    return this.use((client) => client.put(id, ciphertext, signal));
  }

  /** Null if there is no such object. */
  async read(id: string, offset: number, length: number): Promise<Buffer | null> {
    // Only one read at a time may try a failing store. Otherwise reads that wait for it would fill
    // the signers' slots.
    if (this.isDown && this.openReads > 0) throw new StorageUnavailable();
    this.openReads++;
    return this.use((client) => client.get(id, offset, length)).finally(() => this.openReads--);
  }

  delete(id: string): Promise<void> {
    return this.use((client) => client.delete(id));
  }

  async onApplicationShutdown(): Promise<void> {
    await this.client?.close();
  }

  private async use<Result>(call: (client: S3Client) => Promise<Result>): Promise<Result> {
    // When a bucket is first configured, this process may not have been restarted with it yet.
    if (!this.client) throw new StorageUnavailable();
    try {
      const result = await call(this.client);
      if (this.isDown) this.log.info({}, 'the bucket is back');
      this.isDown = false;
      return result;
    } catch (error) {
      if (!(error instanceof S3Failed)) throw error;
      if (!this.isDown) this.log.warn({ fault: error.message }, 'the bucket cannot be used');
      this.isDown = true;
      throw new StorageUnavailable();
    }
  }
}
