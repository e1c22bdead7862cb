import { Injectable } from '@nestjs/common';
import { Config, type SignerConfig } from '#config';
import { Database, type Priority } from '#database';
import { NotFound } from '#errors';
import { Log } from '#log';
import { Scheduler } from './schedule/scheduler.js';
import { WORKER_SILENCE_SECONDS } from './schedule/queue-policy.js';

export interface LaneStatus {
  waiting: number;
  oldestAgeSeconds: number | null;
}

export interface SignerStatus {
  name: string;
  kind: SignerConfig['kind'];
  capacity: number;
  bulkSlots: number;
  slotsInUse: number;
  paused: boolean;
  /** While a signer is `recovering`, it gets one call at a time. */
  health: 'healthy' | 'recovering' | 'down';
  hasWorker: boolean;
  lanes: Record<Priority, LaneStatus>;
}

/** The operator's view of the signers, and the switch that pauses one. */
@Injectable()
export class SignerControls {
  constructor(
    private readonly database: Database,
    private readonly config: Config,
    private readonly scheduler: Scheduler,
    private readonly log: Log,
  ) {}

  list(): Promise<SignerStatus[]> {
    return Promise.all(this.config.signers.map((signer) => this.status(signer)));
  }

  async setPaused(name: string, paused: boolean): Promise<SignerStatus> {
    const signer = this.config.signers.find((each) => each.name === name);
    if (!signer) throw new NotFound('signer');
    await this.database.query('UPDATE signers SET paused = $2 WHERE name = $1', [name, paused]);
    // A signer belongs to no organization, so this change is in no audit log.
    this.log.info({ signer: name }, paused ? 'signer paused' : 'signer resumed');
    this.scheduler.fillSlots(name);
    return this.status(signer);
  }

  private async status({ name, kind }: SignerConfig): Promise<SignerStatus> {
    const [status] = await this.database.query<Omit<SignerStatus, 'name' | 'kind'>>(
      `SELECT capacity, bulk_slots AS "bulkSlots", paused,
         has_worker(s, ${WORKER_SILENCE_SECONDS}) AS "hasWorker",
         (SELECT least(count(*)::integer, capacity) FROM slots WHERE signer = $1 AND state <> 'free')
           AS "slotsInUse",
         CASE WHEN probe_at IS NOT NULL THEN 'down' WHEN outages > 0 THEN 'recovering'
           ELSE 'healthy' END AS health,
         (SELECT json_object_agg(lane, (
            SELECT json_build_object(
              'waiting', coalesce(sum(waiting), 0),
              'oldestAgeSeconds',
              extract(epoch FROM queue_now() - min((first_waiting(id, head)).accepted_at)))
            FROM lanes WHERE signer = $1 AND backlogged AND priority = lane
          )) FROM unnest(enum_range(NULL::priority)) AS lane) AS lanes
       FROM signers s WHERE name = $1`,
      [name],
    );
    return { name, kind, ...status! };
  }
}
