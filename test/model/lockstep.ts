import { expect } from 'vitest';
import type { Priority } from '#database';
import { QuillgateError } from '#errors';
import type { Hold } from '../../libs/7-features/signatures/src/schedule/claim.js';
import {
  Cancelled,
  Expired,
  OutcomeUnknown,
} from '../../libs/7-features/signatures/src/signature-errors.js';
import { type BareQueue, type Credential, signed, type Terms } from './bare-queue.js';
import type { Condition, QueueModel } from './queue-model.js';

/** Chooses among what exists when the step runs: from those that still count, or from all. */
export interface Choice {
  index: number;
  stale: boolean;
}

function choose<Item>(all: Item[], counts: (item: Item) => boolean, { index, stale }: Choice) {
  const items = all.filter((item) => counts(item) !== stale);
  return items.at(-1 - (index % items.length));
}

function byId(a: { id: string }, b: { id: string }) {
  return a.id.localeCompare(b.id);
}

/** Takes each step in the real queue and in the model, and expects the same answer of both. */
export class Lockstep {
  private readonly claims: Hold[] = [];
  private reservations: (Hold & { credential: Credential })[] = [];
  private workersRun = true;
  private serial = 0;

  constructor(
    private readonly queue: BareQueue,
    private readonly model: QueueModel,
  ) {}

  async admit(credential: Credential, lane: Priority, count: number, limits: Terms) {
    const ids = Array.from({ length: count }, () => this.newName('sig'));
    const terms = {
      ...limits,
      batchId: count > 1 ? this.newName('batch') : undefined,
      references: ids,
    };
    expect(await this.answerTo(credential, lane, ids, terms)).toBe(
      this.model.admit(credential, lane, ids, terms),
    );
  }

  /** A batch repeats the references of an earlier request, and may add a new one, once or twice. */
  async sendAgain(choice: Choice, lane: Priority, newOnes: number, limits: Terms) {
    const { signatures, batches } = this.model;
    const referenced = signatures.filter(({ reference }) => reference);
    const chosen = choose(referenced, ({ outcome }) => !outcome, choice);
    if (!chosen) return;
    const references = [
      ...(batches.get(chosen.batchId!) ?? [chosen]).map(({ reference }) => reference!),
      ...Array<string>(newOnes).fill(this.newName('reference')),
    ];
    const ids = references.map(() => this.newName('sig'));
    const terms = { ...limits, batchId: this.newName('batch'), references };
    expect(await this.answerTo(chosen.credential, lane, ids, terms)).toBe(
      this.model.admit(chosen.credential, lane, ids, terms),
    );
  }

  async grant(signer: string) {
    expect(await this.queue.slots.grant(signer)).toEqual(this.model.grant(signer));
  }

  async take(choice: Choice) {
    const isGranted = (signature: object) =>
      this.model.slots.some((slot) => slot.signature === signature && slot.state === 'granted');
    const started = this.model.signatures.filter(({ startedAt }) => startedAt !== undefined);
    const signature = choose(started, isGranted, choice);
    if (!signature) return;
    const [claim] = await this.queue.slots.take(signature.credential.signer, [signature.id]);
    expect(claim !== undefined).toBe(this.model.take(signature.id, claim?.token));
    if (!claim) return;
    expect(claim).toMatchObject({
      id: signature.id,
      hasCode: signature.hasCode,
      isCostly: signature.isCostly,
    });
    this.claims.push(claim);
  }

  async asHolder(
    step:
      | 'renew'
      | 'markSent'
      | 'succeed'
      | 'fail'
      | 'giveBack'
      | 'storeSigned'
      | 'makeWay'
      | 'leaveThread',
    choice: Choice,
  ) {
    const claim = choose(this.claims, (each) => this.holdsSlot(each), choice);
    if (!claim) return;
    const { slots } = this.queue;
    if (step === 'renew') {
      await slots.renew([claim.token]);
      this.model.renew(claim.token);
    } else if (step === 'leaveThread') {
      await slots.leaveThread(claim);
      this.model.leaveThread(claim.token);
    } else if (step === 'succeed') {
      expect(await slots.finish(claim, signed())).toBe(this.model.finish(claim.token, 'DONE'));
    } else if (step === 'fail') {
      const error = new OutcomeUnknown().report;
      expect(await slots.finish(claim, { error })).toBe(this.model.finish(claim.token, error.name));
    } else if (step === 'storeSigned') {
      expect(await this.queue.storeSigned(claim)).toBe(this.model.storeSigned(claim.token));
    } else {
      expect(await slots[step](claim)).toBe(this.model[step](claim.token));
    }
  }

  async timestamp(choice: Choice) {
    const all = this.model.signatures.filter(({ isSigned }) => isSigned);
    const chosen = choose(all, ({ outcome }) => !outcome, choice);
    if (!chosen) return;
    expect(await this.queue.endSigned(chosen.id, signed())).toBe(
      this.model.endSigned(chosen, 'DONE'),
    );
  }

  /** A signature in a batch takes the rest of the batch with it, or not. */
  async cancel(choice: Choice, wholeBatch: boolean) {
    const { signatures, waiting } = this.model;
    const chosen = choose(signatures, (each) => waiting.includes(each), choice);
    if (!chosen) return;
    const ids = signatures
      .filter((each) => each === chosen || (wholeBatch && (each.batchId ?? '') === chosen.batchId))
      .map(({ id }) => id);
    expect(await this.queue.backlog.end(chosen.credential.signer, ids, new Cancelled())).toEqual(
      this.model.endUnstarted(ids, 'CANCELLED'),
    );
  }

  async expire() {
    const ended = [];
    for (const { signer, ids } of await this.queue.backlog.overdue(1000)) {
      ended.push(...(await this.queue.backlog.end(signer, ids, new Expired())));
    }
    expect(ended.sort()).toEqual(this.model.endUnstarted(this.model.overdue(), 'expired').sort());
  }

  async recover(signer: string, reapLeases: boolean) {
    const reapUntil = reapLeases ? await this.queue.slots.now() : null;
    expect((await this.queue.slots.recover(signer, reapUntil)).sort(byId)).toEqual(
      this.model.recover(signer, reapLeases).sort(byId),
    );
  }

  /** A new request with a one-time code asks for a slot. */
  async reserve(credential: Credential) {
    const reservation = { credential, signer: credential.signer, token: this.newName('token') };
    this.reservations.push(reservation);
    await this.ask(reservation);
  }

  /** Those that were told to wait ask again, the latest first. No request lasts a minute. */
  async askAgain() {
    const { askers, now } = this.model;
    const waiting = this.reservations.filter(
      ({ token }) => askers.has(token) && askers.get(token)!.until > now - 60_000,
    );
    for (const reservation of waiting.reverse()) await this.ask(reservation);
  }

  /** Each that got a slot, even if it has lapsed since, uses it or gives it back. */
  async settleReservations(uses: boolean) {
    const isWaiting = ({ token }: Hold) => this.model.askers.has(token);
    for (const { credential, ...hold } of this.reservations.filter((each) => !isWaiting(each))) {
      if (uses) {
        const id = this.newName('sig');
        const terms = { slotToken: hold.token, expiresInSeconds: 60 };
        expect(await this.answerTo(credential, 'interactive', [id], terms)).toBe(
          this.model.admitWithCode(credential, id, terms),
        );
      } else {
        expect(await this.queue.slots.giveBack(hold)).toBe(this.model.giveBack(hold.token));
      }
    }
    this.reservations = this.reservations.filter(isWaiting);
  }

  async pass(ms: number) {
    this.model.now += ms;
    await this.queue.sql('UPDATE test_clock SET now = $1', [new Date(this.model.now)]);
    for (const signer of this.workersRun ? this.model.signers : []) {
      await this.queue.reportForWork(signer.name);
      signer.workerSeenAt = this.model.now;
    }
  }

  async setWorkersRun(run: boolean) {
    this.workersRun = run;
    await this.pass(0);
  }

  async setCondition(signer: string, condition: Condition) {
    this.model.signer(signer).condition = condition;
    await this.queue.sql(
      `UPDATE signers SET paused = $2 = 'paused', outages = ($2 IN ('down', 'recovering'))::integer,
         probe_at = CASE $2 WHEN 'down' THEN queue_now() END
       WHERE name = $1`,
      [signer, condition],
    );
  }

  async setSuspended(organizationId: string, suspended: boolean) {
    this.model.suspended[suspended ? 'add' : 'delete'](organizationId);
    await this.queue.sql('UPDATE organizations SET suspended = $2 WHERE id = $1', [
      organizationId,
      suspended,
    ]);
  }

  async hold({ id }: Credential, seconds: number | 'wrong PIN') {
    const isPin = seconds === 'wrong PIN';
    this.model.heldUntil.set(id, isPin ? Infinity : this.model.now + seconds * 1000);
    await this.queue.holdCredential(id, isPin ? 0 : seconds, isPin);
  }

  private async ask({ credential, ...hold }: Hold & { credential: Credential }) {
    expect(await this.queue.slots.reserve(hold, credential.organizationId)).toBe(
      this.model.reserve(credential, hold.token),
    );
  }

  private async answerTo(...request: Parameters<BareQueue['admit']>) {
    try {
      return `accepted behind ${(await this.queue.admit(...request)).waitingBefore}`;
    } catch (error) {
      if (!(error instanceof QuillgateError)) throw error;
      const { limit, reason } = error.report.details as Record<string, string>;
      return `refused: ${limit ?? reason}`;
    }
  }

  private holdsSlot({ token }: Hold) {
    return this.model.slots.some((slot) => slot.token === token);
  }

  private newName(prefix: string) {
    return `${prefix}_${++this.serial}`;
  }
}
