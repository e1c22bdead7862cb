import { readTimestamp, type Timestamp } from '#pki';
import type { Progress } from './signed-state.js';
import type { SignedLease, SignedValues } from './signed-values.js';
import type { TimestampAuthority } from './timestamp-authority.js';

/** Most attempts end sooner, and store nothing. A slower one may not outlive its worker. */
const STORE_AFTER_MS = 1000;
/** Enough for two in each of a file's signatures. */
const MAX_OTHERS = 128;

/** One attempt's timestamps. It reuses those of earlier attempts, and stores its own for later ones. */
export class KeptTimestamps {
  private progress: Progress | undefined;
  private newState: (() => object) | undefined;
  private byDigest: Map<string, Timestamp> | undefined;
  private isFirst = true;
  /** Set while there is something to store. */
  private timer: NodeJS.Timeout | undefined;
  private storing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly lease: SignedLease,
    private readonly authority: TimestampAuthority,
    private readonly values: SignedValues,
  ) {
    // The operator may have replaced an authority because its timestamps cannot be validated.
    const { progress } = lease.signed;
    if (progress?.authorities === authority.choice) this.progress = progress;
  }

  /** The format's state to continue from. */
  get state(): object {
    return this.progress?.state ?? this.lease.signed.state;
  }

  get hasTimestamp(): boolean {
    return this.progress !== undefined;
  }

  async stamp(digest: Buffer): Promise<Timestamp> {
    if (!this.isFirst) return this.authority.stamp(digest);
    this.isFirst = false;
    const kept = this.progress && readTimestamp(Buffer.from(this.progress.token, 'base64'));
    if (kept?.imprint.digest.equals(digest)) return kept;
    const stamp = await this.authority.stamp(digest);
    this.progress = { authorities: this.authority.choice, token: stamp.token.toString('base64') };
    this.storeSoon();
    return stamp;
  }

  /** For an extension, which may need many timestamps. Each is kept by its digest. */
  async stampAny(digest: Buffer): Promise<Timestamp> {
    const tokens = this.progress ? [this.progress.token, ...(this.progress.others ?? [])] : [];
    this.byDigest ??= new Map(
      tokens
        .map((token) => readTimestamp(Buffer.from(token, 'base64')))
        .map((stamp) => [stamp.imprint.digest.toString('hex'), stamp]),
    );
    const kept = this.byDigest.get(digest.toString('hex'));
    if (kept) return kept;
    const stamp = await this.authority.stamp(digest);
    const [token, ...others] = [...tokens, stamp.token.toString('base64')];
    const authorities = this.authority.choice;
    this.progress = {
      ...this.progress,
      authorities,
      token,
      others: others.slice(-MAX_OTHERS),
    };
    this.storeSoon();
    return stamp;
  }

  checkpoint(state: () => object): void {
    this.newState = state;
    this.storeSoon();
  }

  /** For timestamps that can never be validated. */
  discard(): void {
    this.progress = undefined;
    this.storeSoon();
  }

  /** Call it before the lease is given up for a retry. */
  async store(): Promise<void> {
    if (this.timer) {
      this.close();
      const progress = this.progress && {
        ...this.progress,
        state: this.newState?.() ?? this.progress.state,
      };
      const write = (): Promise<void> => this.values.keep(this.lease, progress);
      this.storing = this.storing.then(write, write);
    }
    await this.storing;
  }

  close(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private storeSoon(): void {
    // If this fails, so does the next call of `store`, which reports it.
    this.timer ??= setTimeout(() => void this.store().catch(() => undefined), STORE_AFTER_MS);
  }
}
