import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Config } from '#config';
import { Database } from '#database';
import { ERROR_CODES } from '#errors';
import { Metrics, type Reading } from '#telemetry';
import { type LaneStatus, SignerControls, type SignerStatus } from './signer-controls.js';

const COUNT_UP_TO = 10_000;
const OUTCOMES = ['DONE', ...Object.keys(ERROR_CODES)];

const OF_A_LANE: [string, string, (lane: LaneStatus) => number][] = [
  ['quillgate_waiting_signatures', 'Signatures that wait for a slot.', (lane) => lane.waiting],
  [
    'quillgate_oldest_waiting_seconds',
    'How long the oldest of them has waited.',
    (lane) => lane.oldestAgeSeconds ?? 0,
  ],
];

const OF_A_SIGNER: [string, string, (signer: SignerStatus) => number | boolean][] = [
  ['quillgate_slots', "The signer's capacity.", (signer) => signer.capacity],
  ['quillgate_slots_in_use', 'Slots that are not free.', (signer) => signer.slotsInUse],
  ['quillgate_signer_healthy', 'It is neither down nor recovering.', (s) => s.health === 'healthy'],
  ['quillgate_signer_down', 'It waits for a good probe.', (signer) => signer.health === 'down'],
  ['quillgate_signer_paused', 'The operator has paused it.', (signer) => signer.paused],
  ['quillgate_signer_has_worker', 'A worker takes its jobs.', (signer) => signer.hasWorker],
];

/**
 * Queue metrics for the whole installation. They come from stored counts, so no backlog is scanned.
 */
@Injectable()
export class QueueMetrics implements OnModuleInit {
  constructor(
    private readonly signers: SignerControls,
    private readonly database: Database,
    private readonly config: Config,
    private readonly metrics: Metrics,
  ) {}

  onModuleInit(): void {
    this.metrics.readOnScrape(async () => [
      ...readingsOf(await this.signers.list()),
      await this.outcomes(),
      await this.signedValues(),
    ]);
  }

  private async outcomes(): Promise<Reading> {
    // Zero counts are included, or Prometheus would miss the first failure of each kind.
    const rows = await this.database.query<{ signer: string; outcome: string; total: number }>(
      `SELECT s AS signer, o AS outcome, (
         SELECT coalesce(sum(total), 0)::float FROM outcome_counts WHERE signer = s AND outcome = o
       ) AS total FROM unnest($1::text[]) s, unnest($2::text[]) o`,
      [this.config.signers.map(({ name }) => name), OUTCOMES],
    );
    return {
      name: 'quillgate_signatures_ended_total',
      help: "Signatures that have ended, as DONE or by their error's name.",
      samples: rows.map(({ total, ...labels }) => [labels, total]),
    };
  }

  private async signedValues(): Promise<Reading> {
    const [row] = await this.database.query<{ count: number }>(
      'SELECT count(*)::integer FROM (SELECT FROM signed_values ORDER BY expires_at LIMIT $1) v',
      [COUNT_UP_TO],
    );
    return {
      name: 'quillgate_values_awaiting_timestamp',
      help: `Signed values that lack a timestamp or validation data, counted up to ${COUNT_UP_TO}.`,
      samples: [[{}, row!.count]],
    };
  }
}

function readingsOf(signers: SignerStatus[]): Reading[] {
  const lanes = signers.flatMap(({ name: signer, lanes }) =>
    Object.entries(lanes).map(([lane, status]) => ({ labels: { signer, lane }, status })),
  );
  return [
    ...OF_A_LANE.map(([name, help, valueOf]): Reading => ({
      name,
      help,
      samples: lanes.map(({ labels, status }) => [labels, valueOf(status)]),
    })),
    ...OF_A_SIGNER.map(([name, help, valueOf]): Reading => ({
      name,
      help,
      samples: signers.map((signer) => [{ signer: signer.name }, valueOf(signer)]),
    })),
  ];
}
