import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import type { WorkLease } from '#leases';
import { Outbound, OutboundFailed } from '#outbound';
import { type Attempt, CALLBACKS } from '../delivery.js';
import { type Answer, DeliveryTelemetry } from './delivery-telemetry.js';
import { type Message, Messages, type Subjects } from './messages.js';
import { OpenDeliveries, type OpenDelivery, type Outcome } from './open-deliveries.js';
import { nextAttemptAt } from './retry-schedule.js';
import { WebhookHealth } from './webhook-health.js';

const TIMEOUT_MS = 10_000;
const GONE = 410;

interface Call {
  delivery: OpenDelivery;
  url: string;
  message: Message;
  trace: string | null;
  /** The database's time, advanced by this process's monotonic clock. */
  now: () => Date;
}

/** One attempt at one delivery: take it, call the receiver, and record what came of it. */
@Injectable()
export class DeliveryAttempts {
  /** Hundreds of deliveries are open at once, and they share the connection pool with signing. */
  private readonly preparing = pLimit(2);
  private readonly recording = pLimit(2);
  /** So that a quiet organization's delivery does not queue behind those hundreds. */
  private readonly quiet = pLimit(2);

  constructor(
    private readonly open: OpenDeliveries,
    private readonly messages: Messages,
    private readonly health: WebhookHealth,
    private readonly outbound: Outbound,
    private readonly telemetry: DeliveryTelemetry,
  ) {}

  async make(lease: WorkLease, subjects: Subjects): Promise<void> {
    const [preparing, recording] = lease.isQuiet
      ? [this.quiet, this.quiet]
      : [this.preparing, this.recording];
    const call = await preparing(() => this.prepare(lease, subjects));
    if (!call) return;
    const at = call.now();
    const answer = await this.telemetry.call(call.delivery, call.trace, () => this.send(call));
    const endedAt = call.now();
    const attempt = { at, durationMs: endedAt.getTime() - at.getTime(), ...answer };
    await recording(() => this.record(call.delivery, attempt, endedAt));
  }

  private async prepare(lease: WorkLease, subjects: Subjects): Promise<Call | void> {
    const delivery = await this.open.take(lease);
    if (!delivery) return;
    const start = performance.now();
    const now = (): Date => new Date(delivery.takenAt.getTime() + performance.now() - start);
    const { url, isDisabled, requested } = delivery;
    if (!url) return this.open.drop(delivery);
    if (isDisabled && !requested) return this.failUnsent(delivery, 'webhook-disabled');
    const message = await this.messages.of(delivery, subjects.read);
    if (!message) return this.failUnsent(delivery, 'subject-deleted');
    const trace = await this.telemetry.traceOf(delivery, subjects);
    return { delivery, url, message, now, trace };
  }

  private failUnsent(delivery: OpenDelivery, error: Attempt['error']): Promise<void> {
    const attempt = { at: delivery.takenAt, durationMs: 0, responseStatus: null, error };
    return this.open.settle(delivery, { attempt, endedAt: attempt.at });
  }

  private async send({ url, message }: Call): Promise<Answer> {
    try {
      const { status } = await this.outbound.request(url, {
        ...message,
        method: 'POST',
        timeoutMs: TIMEOUT_MS,
        maxReplyBytes: 0,
      });
      return { responseStatus: status, error: status >= 200 && status < 300 ? null : 'bad-status' };
    } catch (error) {
      if (error instanceof OutboundFailed) return { responseStatus: null, error: error.reason };
      throw error;
    }
  }

  private async record(delivery: OpenDelivery, attempt: Attempt, endedAt: Date): Promise<void> {
    const isGone = attempt.responseStatus === GONE;
    if (delivery.channel !== CALLBACKS) {
      if (attempt.error) await this.health.failed(delivery, endedAt, isGone);
      else await this.health.succeeded(delivery);
    }
    const goesOn = attempt.error && !isGone && !delivery.isDisabled;
    const retry = goesOn ? retryOf(delivery, endedAt) : undefined;
    await this.open.settle(delivery, { attempt, endedAt, retry });
  }
}

function retryOf(delivery: OpenDelivery, now: Date): Outcome['retry'] {
  const soFar = { failures: delivery.failures + 1, firstFailedAt: delivery.firstFailedAt ?? now };
  const at = nextAttemptAt(soFar, now);
  return at ? { ...soFar, at } : undefined;
}
