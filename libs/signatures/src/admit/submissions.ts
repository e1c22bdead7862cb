import { Injectable } from '@nestjs/common';
import type { Caller } from '#accounts';
import type { Deadline } from '#platform';
import type { SignatureRow } from '../records/signature-row.js';
import type { Admitted } from './admission-store.js';
import { Admissions } from './admissions.js';
import { OutcomeWaiter } from './outcome-waiter.js';
import type { SignatureRequest } from './signature-request.js';

export const ANSWER_WITHIN_SECONDS = 25;
/** The last second is for writing the answer. */
const MAX_WAIT_SECONDS = ANSWER_WITHIN_SECONDS - 1;

/** How the client wants its answer. */
export interface Delivery {
  /** When the request's last byte came. */
  received: Deadline;
  respondAsync?: boolean;
  waitSeconds?: number;
  hungUp: AbortSignal;
}

/** The POST of one signature. */
@Injectable()
export class Submissions {
  constructor(
    private readonly admissions: Admissions,
    private readonly waiter: OutcomeWaiter,
  ) {}

  async submit(
    caller: Caller,
    request: SignatureRequest,
    delivery: Delivery,
  ): Promise<SignatureRow> {
    const { received, hungUp } = delivery;
    const admitted = await this.admissions.admit(
      caller,
      request,
      received.plus(MAX_WAIT_SECONDS * 1000),
    );
    const until = received.plus(secondsToWait(caller, admitted, delivery) * 1000);
    return this.waiter.wait(admitted.first, until, hungUp);
  }
}

function secondsToWait(caller: Caller, admitted: Admitted, delivery: Delivery): number {
  const answersAtOnce =
    delivery.respondAsync === true ||
    caller.apiKey.asyncDefault ||
    admitted.first.priority === 'bulk' ||
    admitted.paused ||
    (admitted.first.estimatedWaitSeconds ?? 0) > ANSWER_WITHIN_SECONDS ||
    admitted.waitingBefore >= caller.limits['sign-concurrent'];
  return answersAtOnce ? 0 : Math.min(delivery.waitSeconds ?? Infinity, MAX_WAIT_SECONDS);
}
