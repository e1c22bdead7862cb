import { Injectable } from '@nestjs/common';
import { type Histogram, LONG_SECONDS, Metrics, SHORT_SECONDS, Traces } from '#telemetry';
import type { Claim, Outcome } from '../schedule/claim.js';
import type { Made } from './signature-maker.js';

type Attempted = Made | Outcome | undefined;

/** The latencies and spans of a worker's part in a signature. */
@Injectable()
export class SigningTelemetry {
  private readonly waits: Histogram<'signer' | 'lane'>;
  private readonly signings: Histogram<'signer' | 'format'>;

  constructor(
    private readonly traces: Traces,
    metrics: Metrics,
  ) {
    this.waits = metrics.histogram(
      'quillgate_wait_duration_seconds',
      "From a signature's admission until a worker takes it.",
      ['signer', 'lane'],
      LONG_SECONDS,
    );
    this.signings = metrics.histogram(
      'quillgate_signing_duration_seconds',
      "A worker's attempt at a signature: preparing the document, and the key operation.",
      ['signer', 'format'],
      SHORT_SECONDS,
    );
  }

  /** The wait is over, and the attempt begins. */
  sign(claim: Claim, attempt: () => Promise<Attempted>): Promise<Attempted> {
    const { signer, priority, format, waitedSeconds, traceparent: parent } = claim;
    const attributes = attributesOf(claim);
    this.waits.observe({ signer, lane: priority }, waitedSeconds);
    const startTime = new Date(Date.now() - waitedSeconds * 1000);
    this.traces.resume('wait', parent, { attributes, startTime })?.end();

    return this.traces.step('sign', { parent, attributes, kind: 'CONSUMER' }, async (span) => {
      const stopTimer = this.signings.startTimer({ signer, format });
      const outcome = await attempt();
      stopTimer();
      if (!outcome) span?.fail('given-back');
      else if ('error' in outcome) span?.fail(outcome.error.name);
      return outcome;
    });
  }

  finish(claim: Claim, store: () => Promise<boolean>): Promise<boolean> {
    const options = { parent: claim.traceparent, attributes: attributesOf(claim) };
    return this.traces.step('finish', options, store);
  }
}

function attributesOf({ id, signer, priority, format, level }: Claim): Record<string, string> {
  return {
    'quillgate.signature.id': id,
    'quillgate.signer': signer,
    'quillgate.lane': priority,
    'quillgate.format': format,
    'quillgate.level': level,
  };
}
