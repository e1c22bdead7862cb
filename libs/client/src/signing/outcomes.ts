import { createHash } from 'node:crypto';
import type { Batch, Signature } from '../api-types.js';
import { errorOf } from '../error-of.js';
import { ChecksumMismatch, QuillgateError } from '../errors.js';
import type { Deadline } from '../http/deadline.js';
import type { Reply, Transport } from '../http/transport.js';
import { listWithin } from '../methods.js';
import { untilEnded } from './until-ended.js';

/** Waiting for a batch and listing it costs two reads, so it pays for more signatures than that. */
const READS_FOR_A_BATCH = 2;

export interface Signed {
  signature: Signature;
  /** The signed PDF, or the detached signature. It matches `signature.result.sha256`. */
  content: Buffer;
}

/** Follows what the service has accepted to its end, within one call's deadline. */
export class Outcomes {
  constructor(
    private readonly transport: Transport,
    private readonly deadline: Deadline,
  ) {}

  /** @param known An answer in hand, which spares a read. */
  signature(id: string, known?: Reply<Signature>): Promise<Signature> {
    const read = (): Promise<Reply<Signature>> =>
      this.transport.send('GET /v1/signatures/{id}', { args: [id] }, this.deadline);
    return naming(id, untilEnded(read, this.deadline, known));
  }

  /** Throws the error of a signature that failed. */
  async signed(id: string, known?: Reply<Signature>): Promise<Signed> {
    const signature = await this.signature(id, known);
    return { signature, content: await naming(id, this.contentOf(signature)) };
  }

  batch(id: string): Promise<Batch> {
    const read = (): Promise<Reply<Batch>> =>
      this.transport.send('GET /v1/signature-batches/{id}', { args: [id] }, this.deadline);
    return untilEnded(read, this.deadline);
  }

  /** Reads whole batches where it can: reused signatures mostly come from one earlier batch. */
  async signaturesOf({ id, total, signatureIds }: Batch): Promise<Signature[]> {
    const missing = new Set(signatureIds);
    const ended = new Map<string, Signature>();
    const keep = (signature: Signature): void => {
      if (missing.delete(signature.id)) ended.set(signature.id, signature);
    };
    const keepAllOf = async (batchId: string): Promise<void> => {
      await this.batch(batchId);
      const request = { args: [] as [], query: { batchId } };
      const list = listWithin(this.transport, 'GET /v1/signatures', request, this.deadline);
      for await (const signature of list) keep(signature);
    };

    if (total > 0) await keepAllOf(id);
    for (const reusedId of missing) {
      const reused = await this.signature(reusedId);
      keep(reused);
      if (reused.batchId && missing.size > READS_FOR_A_BATCH) await keepAllOf(reused.batchId);
    }
    return signatureIds.map((each) => ended.get(each) as Signature);
  }

  private async contentOf({ id, result, error }: Signature): Promise<Buffer> {
    if (error) throw errorOf(error);
    const route = 'GET /v1/signatures/{id}/content';
    const content = result?.content
      ? Buffer.from(result.content, 'base64')
      : (await this.transport.send(route, { args: [id] }, this.deadline)).value;
    if (createHash('sha256').update(content).digest('hex') !== result?.sha256) {
      throw new ChecksumMismatch(`The file received for ${id} does not have its SHA-256.`);
    }
    return content;
  }
}

function naming<T>(signatureId: string, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    if (error instanceof QuillgateError) error.signatureId = signatureId;
    throw error;
  });
}
