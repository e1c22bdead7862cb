import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { freeBytes } from '#data';
import { Batcher, CommitInDoubt, Database } from '#database';
import { BATCHED_BYTES } from '#documents';
import { Unavailable } from '#errors';
import { type Deadline, KeyedLimit } from '#lifecycle';
import type { Admission, Admitted } from './admission.js';
import { laneKeyOf, sendAdmissions } from './admit-statement.js';
import type { SharedPicture } from './shared-picture.js';

/**
 * A lane's admissions all take the same lock, so running more at once would only exhaust the pool.
 */
const CONNECTIONS_PER_LANE = 2;
/** An organization that brings more at once has enough for a statement of its own. */
const SHARED_REQUESTS = 4;
/** The longest that a shared statement waits for a lock. */
const SHARED_LOCK_WAIT_MS = 50;
/** After an admission has failed, its organization's next ones are likely to fail too. */
const APART_AFTER_FAILURE_MS = 60_000;

interface Pending {
  admission: Admission;
  bytes: number;
  state: 'waiting' | 'sent' | 'withdrawn';
}

/** There is none for an admission that was withdrawn or left out. */
type Answer = Admitted | undefined;

/**
 * Commits admissions. Concurrent ones are batched into one statement, which organizations share.
 * One that could hold up the others, or make the statement fail, is batched within its own lane.
 */
@Injectable()
export class AdmissionStore {
  private readonly shared = new Batcher((group: Pending[]) => this.sendShared(group));
  private readonly byLane = new Batcher((group: Pending[]) => this.sendInTurn(group));
  private readonly lanes = new KeyedLimit(CONNECTIONS_PER_LANE);
  /** How many admissions each organization has open outside the shared statements. */
  private readonly openApart = new Map<string, number>();
  private readonly failedLately = new LRUCache<string, true>({
    max: 10_000,
    ttl: APART_AFTER_FAILURE_MS,
  });
  private latest: { lane: string; picture: SharedPicture } | undefined;

  constructor(private readonly database: Database) {}

  async commit(admission: Admission, deadline: Deadline): Promise<Admitted> {
    if (deadline.hasPassed) throw tooSlow();
    const stored = [...ciphertextsOf(admission), admission.picture?.packed];
    const bytes = stored.reduce((sum, each) => sum + (each?.length ?? 0), 0);
    const pending: Pending = { admission, bytes, state: 'waiting' };
    const settled = this.send(pending).finally(() => ciphertextsOf(admission).forEach(freeBytes));
    return deadline.race(settled as Promise<Admitted>, () => {
      if (pending.state === 'sent') throw new CommitInDoubt(undefined);
      pending.state = 'withdrawn';
      throw tooSlow();
    });
  }

  private async send(pending: Pending): Promise<Answer> {
    const { admission, bytes } = pending;
    const { organizationId: owner, priority, signer } = admission;
    if (isPlain(pending) && !this.isApart(owner)) {
      const partition = `${priority} ${signer}`;
      const admitted = await this.shared.add(pending, { partition, owner, bytes });
      if (admitted) return admitted;
    }
    return this.sendApart(pending);
  }

  private isApart(organizationId: string): boolean {
    return this.openApart.has(organizationId) || this.failedLately.has(organizationId);
  }

  /** Those that get no answer here are then sent apart, where each learns of its own fault. */
  private async sendShared(group: Pending[]): Promise<Answer[]> {
    const sharing = [...byOrganization(group)].flatMap(([id, own]) =>
      !this.isApart(id) && isFew(own) ? own : [],
    );
    const answers = await this.sendDue(sharing, SHARED_LOCK_WAIT_MS).catch((error: unknown) => {
      if (error instanceof CommitInDoubt) throw error;
      return new Map<Pending, Answer>();
    });
    for (const pending of sharing) {
      if (pending.state === 'sent' && !answers.get(pending)) pending.state = 'waiting';
    }
    return group.map((pending) => answers.get(pending));
  }

  private async sendApart(pending: Pending): Promise<Answer> {
    const { admission } = pending;
    const bytes = pending.bytes - this.sharedBytesOf(admission);
    const id = admission.organizationId;
    this.openApart.set(id, (this.openApart.get(id) ?? 0) + 1);
    try {
      return bytes > BATCHED_BYTES || needsOwnLocks(admission)
        ? (await this.sendInTurn([pending]))[0]
        : await this.byLane.add(pending, { partition: laneKeyOf(admission), bytes });
    } catch (error) {
      this.failedLately.set(id, true);
      throw error;
    } finally {
      const left = this.openApart.get(id)! - 1;
      if (left > 0) this.openApart.set(id, left);
      else this.openApart.delete(id);
    }
  }

  /** A run of requests with one picture stores it once in each statement. */
  private sharedBytesOf(admission: Admission): number {
    const { picture } = admission;
    if (!picture) return 0;
    const lane = laneKeyOf(admission);
    const isRepeated = this.latest?.lane === lane && picture.isSameAs(this.latest.picture);
    this.latest = { lane, picture };
    return isRepeated ? picture.packed.length : 0;
  }

  private sendInTurn(group: Pending[]): Promise<Answer[]> {
    const { organizationId, priority } = group[0]!.admission;
    return this.lanes.run(`${organizationId} ${priority}`, async () => {
      const answers = await this.sendDue(group);
      return group.map((pending) => answers.get(pending));
    });
  }

  private async sendDue(group: Pending[], lockWaitMs?: number): Promise<Map<Pending, Answer>> {
    const due = group.filter(({ state }) => state !== 'withdrawn');
    if (due.length === 0) return new Map();
    for (const pending of due) pending.state = 'sent';
    const admissions = due.map(({ admission }) => admission);
    const answers = await sendAdmissions(this.database, admissions, lockWaitMs);
    return new Map(due.map((pending, index) => [pending, answers[index]]));
  }
}

function byOrganization(group: Pending[]): Map<string, Pending[]> {
  const groups = new Map<string, Pending[]>();
  for (const pending of group) {
    const { organizationId } = pending.admission;
    groups.set(organizationId, [...(groups.get(organizationId) ?? []), pending]);
  }
  return groups;
}

/** One small document, which locks neither an upload nor a batch. */
function isPlain({ admission, bytes }: Pending): boolean {
  const { batchId, documents } = admission;
  return bytes <= BATCHED_BYTES && !batchId && !documents[0]!.blobId && !needsOwnLocks(admission);
}

/** Whether one organization's admissions fit into a shared statement. */
function isFew(own: Pending[]): boolean {
  return (
    own.length <= SHARED_REQUESTS &&
    own.reduce((sum, { bytes }) => sum + bytes, 0) <= BATCHED_BYTES &&
    new Set(own.map(({ admission }) => laneKeyOf(admission))).size === 1
  );
}

function ciphertextsOf({ image, ownImages = [], documents }: Admission): Buffer[] {
  const blobs = [image, ...ownImages, ...documents.map(({ blob }) => blob)];
  return blobs.flatMap((blob) => blob?.ciphertext ?? []);
}

/**
 * True if it may lock a slot or an existing signature. It is then sent alone: together with a
 * lane's lock, that could deadlock with a grant.
 */
function needsOwnLocks({ slotToken, retry, callback, documents }: Admission): boolean {
  return Boolean(slotToken ?? retry ?? (callback && documents.some(({ reference }) => reference)));
}

function tooSlow(): Unavailable {
  return new Unavailable('The request could not be stored in time.', { reason: 'overloaded' });
}
