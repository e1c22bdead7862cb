import type { Socket } from 'node:net';
import { Redis as Client, type RedisOptions } from 'ioredis';
import { watchForSilence } from '#lifecycle';

/** Must be well below the time that counts as silence. It also keeps a NAT's entry alive. */
const PING_EVERY_MS = 500;

/** There is none before the first connection. */
export const socketOf = (client: Client): Socket | undefined => client.stream;

/**
 * A client that replaces its connection when that falls silent. It records all its duplicates, such
 * as those that BullMQ makes, in one list.
 */
export class KinClient extends Client {
  private readonly pings: NodeJS.Timeout;
  private readonly endWatch: () => void;
  private bytesAtLastPing = 0;

  constructor(
    options: RedisOptions,
    private readonly kin: KinClient[],
    private readonly onSilence: () => void,
  ) {
    super({ ...options, replyMapping: 'legacy' });
    kin.push(this);
    // The main connection reports an outage.
    this.on('error', () => undefined);
    this.pings = setInterval(() => this.pingIfQuiet(), PING_EVERY_MS).unref();
    this.endWatch = watchForSilence(
      () => this.bytesRead,
      () => {
        if (socketOf(this)?.destroyed !== false) return;
        this.onSilence();
        this.dropConnection();
      },
    );
  }

  /** `never` fits ioredis's return type, which varies with an option that is not used here. */
  override duplicate(override?: RedisOptions): never {
    return new KinClient({ ...this.options, ...override }, this.kin, this.onSilence) as never;
  }

  /** The client then reconnects. An error would make BullMQ abandon its own reconnection. */
  dropConnection(): void {
    socketOf(this)?.destroy();
  }

  close(): void {
    clearInterval(this.pings);
    this.endWatch();
    this.disconnect();
  }

  private get bytesRead(): number {
    return socketOf(this)?.bytesRead ?? 0;
  }

  /** A blocking command delays the reply, so none may block for more than a second. */
  private pingIfQuiet(): void {
    const isQuiet = this.bytesRead === this.bytesAtLastPing;
    this.bytesAtLastPing = this.bytesRead;
    if (isQuiet && this.status === 'ready') this.ping().catch(() => undefined);
  }
}
