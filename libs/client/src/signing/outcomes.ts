import type { Batch, Signature } from '../api-types.js';
import { errorOf } from '../error-of.js';
import { QuillgateError } from '../errors.js';
import type { Write } from '../files/destination.js';
import { Download } from '../files/download.js';
import type { Deadline } from '../http/deadline.js';
import type { Reply, Transport } from '../http/transport.js';
import { listWithin } from '../methods.js';
import { untilEnded } from './until-ended.js';

export interface Signed {
  signature: Signature;
  /** The signed file, or the detached signature. It matches `signature.result.sha256`. */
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
      this.transport.send('GET /v1/signatures/{id}', this.held(id), this.deadline);
    return naming(id, untilEnded(read, this.deadline, known));
  }

  /** Writes the signed file. Throws the error of a signature that failed. */
  async signed(id: string, known: Reply<Signature> | undefined, write: Write): Promise<Signature> {
    const signature = await this.signature(id, known);
    await naming(id, this.writeContent(signature, write));
    return signature;
  }

  batch(id: string): Promise<Batch> {
    const read = (): Promise<Reply<Batch>> =>
      this.transport.send('GET /v1/signature-batches/{id}', this.held(id), this.deadline);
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

  private held(id: string): { args: [string]; headers: Record<string, string> } {
    return { args: [id], headers: this.transport.holding };
  }

  private async writeContent({ id, result, error }: Signature, write: Write): Promise<void> {
    if (error) throw errorOf(error);
    const download = new Download(id, result?.sha256, write);
    const { receive } = download;
    const route = 'GET /v1/signatures/{id}/content';
    if (result?.content) await receive([Buffer.from(result.content, 'base64')]);
    else await this.transport.send(route, { args: [id], receive }, this.deadline);
    await download.finish();
  }
}

export async function inMemory(fill: (write: Write) => Promise<Signature>): Promise<Signed> {
  const chunks: Buffer[] = [];
  const signature = await fill((chunk) => Promise.resolve(void chunks.push(chunk)));
  return { signature, content: Buffer.concat(chunks) };
}

function naming<T>(signatureId: string, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    if (error instanceof QuillgateError) error.signatureId = signatureId;
    throw error;
  });
}
