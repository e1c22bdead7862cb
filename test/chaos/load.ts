import { randomBytes } from 'node:crypto';
import pLimit from 'p-limit';
import { type Answer, ASYNC, type Tenant } from '../support/api-client.js';
import type { RetryingClient } from '../support/retrying-client.js';
import { samplePdf } from '../support/sample-pdfs.js';

const CLIENTS_PER_WAVE = 32;
const BATCH_SIZE = 10;

type Format = 'raw' | 'pades';

export interface Sent {
  tenant: Tenant;
  format: Format;
  /** The hashes or PDFs. */
  inputs: Buffer[];
  answer: Answer;
  /** One for each input, if the request was accepted. */
  ids: string[];
}

/**
 * Requests of every kind, from several organizations. Most are `raw`: a CMS that is made again has
 * a new hash, which would hide a second sending.
 */
export class Load {
  private readonly requests: Promise<Sent>[] = [];
  private rounds = 0;

  constructor(
    readonly client: RetryingClient,
    private readonly tenants: Tenant[],
  ) {}

  /** Starts a wave, with clients of its own, so that those stuck on an earlier fault stop none. */
  send(rounds: number) {
    const limit = pLimit(CLIENTS_PER_WAVE);
    for (let i = 0; i < rounds; i++) {
      for (const request of this.round(this.rounds++)) {
        const sent = limit(request);
        // Reported by `answered`.
        sent.catch(() => undefined);
        this.requests.push(sent);
      }
    }
  }

  get signatures() {
    return this.rounds * 25;
  }

  answered() {
    return Promise.all(this.requests);
  }

  /** 25 signatures. */
  private round(number: number) {
    const tenant = this.tenants[number % this.tenants.length]!;
    const priority = number % 5 === 0 ? 'bulk' : 'interactive';
    const times = (count: number, request: () => Promise<Sent>) =>
      Array<typeof request>(count).fill(request);
    return [
      () => this.batch(tenant, number % 3 === 0 ? 'pades' : 'raw', priority),
      ...times(4, () => this.single(tenant, 'raw', ASYNC)),
      ...times(1, () => this.single(tenant, 'pades', ASYNC)),
      ...times(8, () => this.single(tenant, 'raw')),
      ...times(2, () => this.single(tenant, 'pades')),
    ];
  }

  private async single(tenant: Tenant, format: Format, headers?: Record<string, string>) {
    const { input, document } = newDocument(format);
    const body = { document, format };
    const answer = await this.client.post(tenant.secret!, '/v1/signatures', body, headers);
    const id = answer.body.id ?? answer.body.details?.signatureId;
    return { tenant, format, inputs: [input], answer, ids: id ? [id] : [] };
  }

  private async batch(tenant: Tenant, format: Format, priority: string) {
    const made = Array.from({ length: BATCH_SIZE }, () => newDocument(format));
    const body = { documents: made.map(({ document }) => document), format, priority };
    const answer = await this.client.post(tenant.secret!, '/v1/signature-batches', body);
    const inputs = made.map(({ input }) => input);
    return { tenant, format, inputs, answer, ids: answer.body.signatureIds ?? [] };
  }
}

function newDocument(format: Format) {
  const input = format === 'raw' ? randomBytes(32) : samplePdf();
  const text = input.toString('base64');
  return { input, document: format === 'raw' ? { hash: text } : { content: text } };
}
