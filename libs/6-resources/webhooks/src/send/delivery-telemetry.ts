import { Injectable } from '@nestjs/common';
import { type Counter, Metrics, Traces } from '#telemetry';
import type { Attempt } from '../delivery.js';
import type { Subjects } from './messages.js';
import type { OpenDelivery } from './open-deliveries.js';

export type Answer = Pick<Attempt, 'responseStatus' | 'error'>;

/** Counts calls to receivers, and adds each to its subject's trace. No trace header is sent. */
@Injectable()
export class DeliveryTelemetry {
  private readonly attempts: Counter<'result'>;

  constructor(
    private readonly traces: Traces,
    metrics: Metrics,
  ) {
    this.attempts = metrics.counter(
      'quillgate_webhook_attempts_total',
      'Calls to receivers, as delivered or by their error.',
      ['result'],
    );
  }

  async traceOf({ subjectId }: OpenDelivery, subjects: Subjects): Promise<string | null> {
    return this.traces.isOn ? subjects.traceparentOf(subjectId) : null;
  }

  call(
    delivery: OpenDelivery,
    parent: string | null,
    send: () => Promise<Answer>,
  ): Promise<Answer> {
    const attributes = {
      'quillgate.delivery.id': delivery.id,
      'quillgate.event.type': delivery.type,
      'quillgate.subject.id': delivery.subjectId,
    };
    return this.traces.step('deliver', { parent, attributes, kind: 'CLIENT' }, async (span) => {
      const answer = await send();
      this.attempts.inc({ result: answer.error ?? 'delivered' });
      span?.set({ 'http.response.status_code': answer.responseStatus ?? undefined });
      if (answer.error) span?.fail(answer.error);
      return answer;
    });
  }
}
