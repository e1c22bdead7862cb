import { Injectable } from '@nestjs/common';
import { InvalidField, Unavailable } from '#errors';
import { isLightStamp, type Stamp, type StampFault } from '#formats';
import { Deadline } from '#lifecycle';
import { type RunInThread, Threads } from '#threads';
import { findStampFault, STAMP_TASK } from './stamp-task.js';

/** How long a check may wait for a thread. The rest of a request's time is for its commit. */
export const STAMP_WAIT_MS = 15_000;

export interface StampOrder {
  organizationId: string;
  /** Where the appearance stands, if it is a document's own. */
  place?: string;
  /** The text must also fit its box. */
  mustFit?: boolean;
  /** If no thread is free by then, the call fails with `Unavailable`. */
  startBy?: Deadline;
}

/**
 * Refuses text that cannot be drawn. Opening the fonts of other scripts and shaping with them takes
 * up to a second, so that is done in a thread.
 */
@Injectable()
export class StampChecks {
  constructor(private readonly threads: Threads) {}

  async check(
    order: StampOrder,
    { appearance, reason, location, fieldName }: Stamp,
  ): Promise<void> {
    if (!appearance?.text) return;
    // Copied, so that no image or password goes to the thread.
    const { text, timeZone, width, height } = appearance;
    const stamp = { appearance: { text, timeZone, width, height }, reason, location, fieldName };
    const fault = await this.faultOf(order, stamp);
    if (fault) throw invalidOption(fault, order.place);
  }

  private async faultOf(
    { organizationId, mustFit = false, startBy = Deadline.in(STAMP_WAIT_MS) }: StampOrder,
    stamp: Stamp,
  ): Promise<StampFault | undefined> {
    const input = { stamp, mustFit };
    if (isLightStamp(stamp)) return findStampFault(Buffer.alloc(0), input);
    const task = { module: STAMP_TASK, run: findStampFault };
    return this.inThread(organizationId, startBy, (run) => run(task, Buffer.alloc(0), input));
  }

  /** If no thread is free by `startBy`, it fails with `Unavailable`. */
  async inThread<Result>(
    organizationId: string,
    startBy: Deadline,
    work: (run: RunInThread) => Promise<Result>,
  ): Promise<Result> {
    const signal = AbortSignal.timeout(Math.ceil(startBy.leftMs));
    try {
      return await this.threads.inTurn(organizationId, work, { signal });
    } catch (error) {
      if (error !== signal.reason) throw error;
      const message = "Too much work is waiting for the stamp's text to be checked. Please retry.";
      throw new Unavailable(message, { reason: 'overloaded' });
    }
  }
}

/** @param appearancePlace Where the appearance stands, if it is a document's own. */
export function invalidOption({ option, message }: StampFault, appearancePlace = ''): InvalidField {
  return new InvalidField(
    (option.startsWith('appearance') ? appearancePlace : '') + option,
    message,
  );
}
