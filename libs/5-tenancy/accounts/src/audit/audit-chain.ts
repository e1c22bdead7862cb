import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { NotFound } from '#errors';
import { type ChainedEvent, exportLine, hashAfter, textOf } from './chain-format.js';

const EVENTS_A_STEP = 250;

export const EVENT_COLUMNS = `id, workspace_id AS "workspaceId", actor, action,
  target_id AS "targetId", changes, created_at AS "createdAt"`;
const CHAINED_COLUMNS = `organization_id AS "organizationId", ${EVENT_COLUMNS}`;

export interface ChainEnd {
  count: number;
  /** Empty if there is no line. */
  hash: string;
}

/**
 * Links each organization's events by their hashes. That happens after their commit, so recording
 * one takes no lock, and one that commits late simply gets a later line.
 */
@Injectable()
export class AuditChain {
  /** By organization. A second step at the same time would do the same work, and lose. */
  private readonly steps = new Map<string, Promise<boolean>>();

  constructor(private readonly database: Database) {}

  /** The end of the chain, once it has every event that was committed before this call. */
  async catchUp(organizationId: string): Promise<ChainEnd> {
    const [newest] = await this.database.query<{ createdAt: Date }>(
      `SELECT created_at AS "createdAt" FROM audit_events
       WHERE organization_id = $1 AND line IS NULL ORDER BY created_at DESC LIMIT 1`,
      [organizationId],
    );
    if (newest) while (await this.extend(organizationId, newest.createdAt));
    return this.endOf(organizationId);
  }

  /** One bounded step. False if no event up to that time was left to link. */
  async extend(organizationId: string, upTo: Date): Promise<boolean> {
    const running = this.steps.get(organizationId);
    // It may have looked before the caller's events were committed, so its result does not count.
    if (running) return running.then(() => true);
    const step = this.step(organizationId, upTo).finally(() => this.steps.delete(organizationId));
    this.steps.set(organizationId, step);
    return step;
  }

  /** The organizations that have events to link. It reads one index entry for each. */
  async behind(): Promise<string[]> {
    const rows = await this.database.query<{ id: string }>(
      `WITH RECURSIVE found (id) AS (
         SELECT '' UNION ALL
         SELECT (SELECT organization_id FROM audit_events
                 WHERE line IS NULL AND organization_id > found.id
                 ORDER BY organization_id LIMIT 1)
         FROM found WHERE found.id IS NOT NULL
       )
       SELECT id FROM found WHERE id <> ''`,
    );
    return rows.map(({ id }) => id);
  }

  /**
   * The first `count` lines as JSON Lines. The text comes from the event and the hash from when it
   * was linked, so a row that was changed in between fails verification.
   */
  async *export(organizationId: string, count: number): AsyncGenerator<Buffer> {
    for (let sent = 0; sent < count;) {
      const rows = await this.database.query<ChainedEvent & { line: number; hash: Buffer }>(
        `SELECT ${CHAINED_COLUMNS}, line, hash FROM audit_events
         WHERE organization_id = $1 AND line > $2 AND line <= $3 ORDER BY line LIMIT $4`,
        [organizationId, sent, count, EVENTS_A_STEP],
      );
      // It is being erased. The response must break off, and not look whole.
      if (rows.length === 0) throw new NotFound('organization');
      sent = rows.at(-1)!.line;
      yield Buffer.from(
        rows.map((row) => exportLine(textOf(row), row.hash.toString('hex'))).join(''),
      );
    }
  }

  private async step(organizationId: string, upTo: Date): Promise<boolean> {
    // Read first: if the chain still ends there when it is extended, none of these is in it.
    const end = await this.endOf(organizationId);
    const events = await this.database.query<ChainedEvent>(
      `SELECT ${CHAINED_COLUMNS} FROM audit_events
       WHERE organization_id = $1 AND line IS NULL AND created_at <= $2
       ORDER BY created_at, id LIMIT $3`,
      [organizationId, upTo, EVENTS_A_STEP],
    );
    if (events.length === 0) return false;
    let { hash } = end;
    const hashes = events.map((event) => (hash = hashAfter(hash, textOf(event))));
    await this.database.query('SELECT extend_audit_chain($1, $2, $3, $4)', [
      organizationId,
      end.count,
      events.map(({ id }) => id),
      hashes,
    ]);
    return true;
  }

  private async endOf(organizationId: string): Promise<ChainEnd> {
    const [end] = await this.database.query<ChainEnd>(
      `SELECT line AS count, encode(hash, 'hex') AS hash FROM audit_events
       WHERE organization_id = $1 AND line IS NOT NULL ORDER BY line DESC LIMIT 1`,
      [organizationId],
    );
    return end ?? { count: 0, hash: '' };
  }
}
