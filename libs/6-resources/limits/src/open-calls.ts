import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Deadline, Lifecycle } from '#lifecycle';
import { Redis } from '#redis';

const RENEW_EVERY_MS = 2000;

/** A Redis that hangs must not take a waiting POST past its 25 seconds. */
const RELEASE_WAIT_MS = 500;

/** A lease on one of an organization's `sign-concurrent` open calls. */
export interface Lease {
  /** The Redis key of its organization's and class's leases. */
  set: string;
  id: string;
}

/** The leases that this process holds. They expire if it dies and stops renewing them. */
@Injectable()
export class OpenCalls implements OnApplicationBootstrap {
  private readonly held = new Set<Lease>();
  /** Leases that were released here, but that Redis may still have. */
  private readonly ended = new Set<Lease>();

  constructor(
    private readonly redis: Redis,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.repeat('renew open calls', RENEW_EVERY_MS, () => this.renew());
    this.lifecycle.repeat('remove ended calls', RENEW_EVERY_MS, () =>
      Promise.all([...this.ended].map((lease) => this.remove(lease))),
    );
  }

  hold(lease: Lease): void {
    this.held.add(lease);
  }

  /** Never rejects: if Redis is down, the lease is removed once it is back. */
  release(lease: Lease): Promise<void> {
    this.held.delete(lease);
    this.ended.add(lease);
    const removed = this.lifecycle.inBackground('release an open call', this.remove(lease));
    return Deadline.in(RELEASE_WAIT_MS).race(removed, () => undefined);
  }

  /** Sent together, so that a renewal never reaches Redis after its lease's release. */
  async renew(): Promise<void> {
    const idsBySet = new Map<string, string[]>();
    for (const { set, id } of this.held) {
      const ids = idsBySet.get(set) ?? [];
      idsBySet.set(set, ids);
      ids.push(id);
    }
    await Promise.all(
      [...idsBySet].map(([set, ids]) => this.redis.run((client) => client.renewLeases(set, ids))),
    );
  }

  private async remove(lease: Lease): Promise<void> {
    await this.redis.run((client) => client.zrem(lease.set, lease.id));
    this.ended.delete(lease);
  }
}
