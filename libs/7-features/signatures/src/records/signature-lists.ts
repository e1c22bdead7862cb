import { Injectable } from '@nestjs/common';
import { Database, type Page, readPage } from '#database';
import {
  type Bind,
  conditionOf,
  type ListIndex,
  orderedIndexesOf,
  searchIndexOf,
  type SignatureFilter,
  type Wanted,
} from './list-indexes.js';
import { SIGNATURE_COLUMNS, type SignatureRow } from './signature-row.js';

const STEP_GROWTH = 4;
/** Limits how long one statement holds a connection. */
const MAX_STEP = 20_000;
/** So many entries of an index can be read in the time that one signature takes to look up. */
const ENTRIES_PER_LOOKUP = 8;

/** So many candidates, older than `after`. */
interface Step {
  after: Pick<SignatureRow, 'id' | 'createdAt'> | undefined;
  size: number;
  isFirst?: boolean;
  /** The step before found matches at a rate that would fill the page in this one. */
  isPromising?: boolean;
}

type Candidate = SignatureRow & { isMatch: boolean; isLast: boolean };

/**
 * Lists signatures in growing steps. Each step reads the index of the filter that is rarest at that
 * point of the history, and checks the other filters on the rows. The planner cannot choose so,
 * since its statistics know neither one workspace's values nor when they were in use.
 */
@Injectable()
export class SignatureLists {
  constructor(private readonly database: Database) {}

  async list(workspaceId: string, filter: SignatureFilter): Promise<Page<SignatureRow>> {
    const memberIds =
      filter.batchId === undefined ? undefined : await this.membersOf(workspaceId, filter.batchId);
    const wanted = { ...filter, workspaceId, memberIds };
    return readPage(filter, async ({ after, order: { take } }) => {
      const found: SignatureRow[] = [];
      for (let step: Step = { after, size: take * STEP_GROWTH, isFirst: true }; ;) {
        const index = await this.rarestIndex(wanted, step);
        const rows = await this.read(wanted, index, step, take - found.length);
        const matches = rows.filter(({ isMatch }) => isMatch);
        found.push(...matches);
        const last = rows.at(-1);
        if (found.length === take || !last?.isLast) return found;
        const size = Math.min(step.size * STEP_GROWTH, MAX_STEP);
        const isPromising = (matches.length * size) / step.size >= take - found.length;
        step = { after: last, size, isPromising };
      }
    });
  }

  /** The index in which one step reaches furthest back. */
  private async rarestIndex(wanted: Wanted, step: Step): Promise<ListIndex> {
    const { workspaceId, search, memberIds } = wanted;
    if (search !== undefined && !memberIds && !step.isPromising) {
      // A start that many references share is likely to fill the page in the first step.
      const most = step.size * (step.isFirst ? 1 : ENTRIES_PER_LOOKUP);
      const more = await this.query(
        (bind) =>
          `SELECT FROM (${searchIndexOf(workspaceId, search, most)(bind)[0]}) i
           OFFSET ${most - 1} LIMIT 1`,
      );
      if (more.length === 0) return searchIndexOf(workspaceId, search);
    }
    const indexes = orderedIndexesOf(wanted);
    if (indexes.length === 1) return indexes[0]!;
    const [rarest] = await this.query<{ place: number }>((bind) => {
      const reaches = indexes.map((index, place) => {
        const times = newest(index, ['created_at'], wanted, step, bind);
        return `SELECT ${place} AS place, (${times} OFFSET ${step.size - 1}) AS reach`;
      });
      return `${reaches.join(' UNION ALL ')} ORDER BY reach NULLS FIRST, place LIMIT 1`;
    });
    return indexes[rarest!.place]!;
  }

  /** The step's first matches. Its last candidate comes too, since the next step starts there. */
  private read(wanted: Wanted, index: ListIndex, step: Step, most: number): Promise<Candidate[]> {
    return this.query<Candidate>(
      (bind) =>
        `SELECT ${SIGNATURE_COLUMNS}, s."isMatch", c.number = ${step.size} AS "isLast"
         FROM (
           SELECT *, row_number() OVER (ORDER BY created_at DESC, id DESC ROWS CURRENT ROW) AS number
           FROM (${newest(index, ['created_at', 'id'], wanted, step, bind)}) candidates
         ) c, LATERAL (
           SELECT *, (${conditionOf(wanted, bind)}) IS TRUE AS "isMatch"
           FROM signatures s WHERE id = c.id OFFSET 0
         ) s
         WHERE s."isMatch" OR c.number = ${step.size}
         ORDER BY c.created_at DESC, c.id DESC LIMIT ${most}`,
    );
  }

  private query<Row extends object>(write: (bind: Bind) => string): Promise<Row[]> {
    const values: unknown[] = [];
    const text = write((value) => `$${values.push(value)}`);
    return this.database.queryUnprepared<Row>(text, values);
  }

  private async membersOf(workspaceId: string, id: string): Promise<string[]> {
    const batch = await this.database.prisma.batch.findUnique({
      where: { id, workspaceId },
      select: { signatureIds: true },
    });
    return batch?.signatureIds ?? [];
  }
}

/** Selects one step of an index, newest first. Without `id`, it need not read the table. */
function newest(
  index: ListIndex,
  columns: string[],
  { createdAfter, createdBefore }: Wanted,
  { after, size }: Step,
  bind: Bind,
): string {
  const conditions = [
    'true',
    createdAfter && `created_at > ${bind(createdAfter)}`,
    createdBefore && `created_at < ${bind(createdBefore)}`,
    after && `created_at <= ${bind(after.createdAt)}`,
    after &&
      columns.includes('id') &&
      `(created_at < ${bind(after.createdAt)} OR id < ${bind(after.id)})`,
  ].filter(Boolean);
  const order = `ORDER BY ${columns.map((name) => `${name} DESC`).join()} LIMIT ${size}`;
  const ranges = index(bind).map(
    (range) =>
      `(SELECT ${columns.join()} FROM (${range}) r WHERE ${conditions.join(' AND ')} ${order})`,
  );
  return `SELECT * FROM (SELECT * FROM (${ranges.join(' UNION ALL ')}) ranges ${order}) step`;
}
