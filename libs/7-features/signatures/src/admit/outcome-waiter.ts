import { Injectable } from '@nestjs/common';
import { Unavailable } from '#errors';
import { type Deadline, Lifecycle } from '#lifecycle';
import { CompletionNotices } from '#queue';
import { SignatureRecords } from '../records/signature-records.js';
import type { SignatureRow } from '../records/signature-row.js';

/** With the read itself, a missed notice costs at most a second. */
const REREAD_MS = 900;
/** For the last read, after the wait is over. */
const LAST_READ_MS = 300;

@Injectable()
export class OutcomeWaiter {
  constructor(
    private readonly records: SignatureRecords,
    private readonly notices: CompletionNotices,
    private readonly lifecycle: Lifecycle,
  ) {}

  /** The signature once it has ended, or as last seen. It is accepted, so an outage is no error. */
  async wait(admitted: SignatureRow, until: Deadline, hungUp: AbortSignal): Promise<SignatureRow> {
    const signals = [hungUp, this.lifecycle.draining];
    let row = admitted;
    while (row.status === 'WAIT_SIGN' && !until.hasPassed && !signals.some((s) => s.aborted)) {
      await this.notices.waitFor(row.id, Math.min(REREAD_MS, until.leftMs), signals);
      row = await until.plus(LAST_READ_MS).race(this.reread(row), () => row);
    }
    return row;
  }

  private async reread(row: SignatureRow): Promise<SignatureRow> {
    try {
      return await this.records.get(row.workspaceId, row.id);
    } catch (error) {
      if (error instanceof Unavailable) return row;
      throw error;
    }
  }
}
