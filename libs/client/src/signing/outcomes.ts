import { createHash } from 'node:crypto';
import type { Batch, Signature } from '../api-types.js';
import { errorOf } from '../error-of.js';
import { ChecksumMismatch, QuillgateError } from '../errors.js';
import type { Deadline } from '../http/deadline.js';
import type { Reply, Transport } from '../http/transport.js';
import { listWithin } from '../methods.js';
import { untilEnded } from './until-ended.js';

export interface Signed {
  signature: Signature;
  /** The signed PDF, or the detached signature. It matches `signature.result.sha256`. */
  content: Buffer;
}

/** Waits for accepted signatures and batches to finish, within one call's deadline. */
export class Outcomes {
  constructor(
    private readonly transport: Transport,
    private readonly deadline: Deadline,
  ) {}

  /** @param known A response that the caller already has, which saves a request. */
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

  /** The batch's signatures once all have finished, in the order sent. */
  async signaturesOf(batch: Batch | string): Promise<Signature[]> {
    const hasEnded = typeof batch !== 'string' && batch.status === 'DONE';
    const { id, signatureIds } = hasEnded
      ? batch
      : await this.batch(typeof batch === 'string' ? batch : batch.id);
    const request = { args: [] as [], query: { batchId: id } };
    const members = new Map<string, Signature>();
    const list = listWithin(this.transport, 'GET /v1/signatures', request, this.deadline);
    for await (const signature of list) members.set(signature.id, signature);
    return signatureIds.map((each) => members.get(each) as Signature);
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
