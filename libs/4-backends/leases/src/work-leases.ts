import { randomUUID } from 'node:crypto';
import { Batcher, type Database } from '#database';
import { GRANT, type WorkPolicy } from './work-policy.js';

/** The right to do one piece of work. Whatever records its outcome must name the token. */
export interface WorkLease {
  id: string;
  organizationId: string;
  token: string;
  /** Fresh work of an organization with no backlog. It should not queue behind others' backlogs. */
  isQuiet?: boolean;
}

export interface Grant {
  leases: WorkLease[];
  /** Another grant should follow at once. */
  hasMore: boolean;
}

/** The statements on one kind of work's leases. */
export class WorkLeases {
  private readonly limits: string;
  private readonly returns = new Batcher((leases: WorkLease[]) => this.putAllBack(leases));

  constructor(
    private readonly database: Database,
    private readonly policy: WorkPolicy,
  ) {
    this.limits = JSON.stringify({
      ...GRANT,
      keptForIdleOrganizations: 0,
      keptForQuietOrganizations: 0,
      keptForIdleReceivers: 0,
      perReceiver: policy.limits.perOrganization,
      ...policy.limits,
    });
  }

  /** `held` are the leases that this worker has open. */
  async grant(room: number, held: WorkLease[]): Promise<Grant> {
    const { kind, leaseSeconds, limits } = this.policy;
    const token = randomUUID();
    const own = limits.countedOver === 'each-worker' ? held.map((it) => it.organizationId) : null;
    const [row] = await this.database.query<{ granted: Grant }>(
      'SELECT grant_work($1, $2, $3, $4, $5, $6) AS granted',
      [kind, token, leaseSeconds, room, own, this.limits],
    );
    const { leases, hasMore } = row!.granted;
    return { leases: leases.map((lease) => ({ ...lease, token })), hasMore };
  }

  async renew(leases: WorkLease[]): Promise<void> {
    await this.database.control.query('SELECT renew_work($1, $2, $3, $4)', [
      this.policy.kind,
      leases.map(({ id }) => id),
      [...new Set(leases.map(({ token }) => token))],
      this.policy.leaseSeconds,
    ]);
  }

  /** Gives up a lease without an attempt. The work is due again at once. */
  putBack(lease: WorkLease): Promise<void> {
    return this.returns.add(lease, { owner: lease.organizationId });
  }

  private async putAllBack(leases: WorkLease[]): Promise<void[]> {
    await this.database.query(
      `SELECT release_work($1, id, token, queue_now())
       FROM commit_without_waiting(), unnest($2::text[], $3::text[]) AS lease (id, token) ORDER BY id`,
      [this.policy.kind, leases.map(({ id }) => id), leases.map(({ token }) => token)],
    );
    return [];
  }
}
