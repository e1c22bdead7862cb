import { Redis as Client, type RedisOptions } from 'ioredis';

/** A client that records all its duplicates, such as those that BullMQ makes, in one list. */
export class KinClient extends Client {
  constructor(
    options: RedisOptions,
    private readonly kin: Client[],
  ) {
    super({ ...options, replyMapping: 'legacy' });
    kin.push(this);
    // The main connection reports an outage.
    this.on('error', () => undefined);
  }

  /** `never` fits ioredis's return type, which varies with an option that is not used here. */
  override duplicate(override?: RedisOptions): never {
    return new KinClient({ ...this.options, ...override }, this.kin) as never;
  }
}
