import { Injectable } from '@nestjs/common';
import { Database, type Priority } from '#database';
import { NotFound } from '#errors';
import type { OwnLane, Waiting } from './own-queue.js';
import { WORKER_SILENCE_SECONDS } from './schedule/queue-policy.js';

/** What the limits on one priority's backlog are compared with. */
export interface BacklogUse {
  priority: Priority;
  /** How many signatures wait for a slot or for a timestamp. */
  count: number;
  /** The backlog age that applies to requests for any credential. Held signatures do not count. */
  ageSeconds: number;
}

/** Up to this many, the count is exact. Beyond that, it may include cancelled signatures. */
const COUNTED_PLACES = 5000;

/** The queue as one organization sees it. It reveals nothing about other organizations. */
@Injectable()
export class QueueView {
  constructor(private readonly database: Database) {}

  /** The lanes that the organization has ever used. */
  lanesOf(organizationId: string): Promise<OwnLane[]> {
    return this.database.query<OwnLane>(
      `SELECT l.signer, l.priority, l.waiting,
         CASE WHEN l.backlogged THEN
           floor(extract(epoch FROM queue_now() - (first_waiting(l.id, l.head)).accepted_at))::integer
         END AS "oldestAgeSeconds",
         CASE WHEN s.paused THEN 'paused' WHEN s.probe_at IS NOT NULL THEN 'down'
           WHEN has_worker(s, ${WORKER_SILENCE_SECONDS}) THEN 'running'
           ELSE 'no-worker' END AS "signerState"
       FROM lanes l JOIN signers s ON s.name = l.signer
       WHERE l.organization_id = $1 ORDER BY l.signer, l.priority`,
      [organizationId],
    );
  }

  backlogsOf(organizationId: string): Promise<BacklogUse[]> {
    return this.database.query<BacklogUse>(
      `SELECT p AS priority,
         (coalesce(sum(l.waiting), 0) + awaiting_timestamp($1, p))::integer AS count,
         greatest(0, floor(extract(epoch FROM queue_now() - min(aging_since(l, '[]')))))::integer
           AS "ageSeconds"
       FROM unnest(enum_range(NULL::priority)) p
       LEFT JOIN lanes l ON l.organization_id = $1 AND l.priority = p AND l.waiting > 0
       GROUP BY p ORDER BY p`,
      [organizationId],
    );
  }

  async whyWaiting(workspaceId: string, id: string): Promise<Waiting> {
    const [waiting] = await this.database.query<Waiting>(
      `SELECT
         CASE
           WHEN g.status <> 'WAIT_SIGN' THEN NULL
           WHEN EXISTS (SELECT FROM signed_values WHERE signature_id = g.id) THEN 'timestamping'
           WHEN b.position IS NULL AND has_worker(s, ${WORKER_SILENCE_SECONDS}) THEN 'signing'
           WHEN b.position IS NULL THEN 'no-worker'
           WHEN o.suspended THEN 'suspended'
           WHEN c.revoked_at IS NOT NULL THEN 'revoked'
           WHEN c.pin_state = 'wrong' THEN 'wrong-pin'
           WHEN s.paused THEN 'signer-paused'
           WHEN s.probe_at IS NOT NULL THEN 'signer-down'
           WHEN NOT has_worker(s, ${WORKER_SILENCE_SECONDS}) THEN 'no-worker'
           WHEN is_any_held(ARRAY[g.credential_id]) THEN 'credential-held'
           ELSE 'turn'
         END AS reason,
         CASE
           WHEN b.position - l.head > $3 THEN least(b.position - l.head, l.waiting - 1)
           WHEN b.position IS NOT NULL THEN (
             SELECT count(*) FROM backlog
             WHERE lane_id = l.id AND position >= l.head AND position < b.position)
         END::integer AS ahead
       FROM signatures g
       JOIN signers s ON s.name = g.signer
       JOIN organizations o ON o.id = g.organization_id
       LEFT JOIN credentials c ON c.id = g.credential_id
       LEFT JOIN lanes l ON l.id = g.lane_id
       LEFT JOIN backlog b ON b.lane_id = g.lane_id AND b.position = g.position
       WHERE g.id = $2 AND g.workspace_id = $1`,
      [workspaceId, id, COUNTED_PLACES],
    );
    if (!waiting) throw new NotFound('signature');
    return waiting;
  }
}
