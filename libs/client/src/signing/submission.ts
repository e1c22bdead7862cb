import type { Signature } from '../api-types.js';
import { type Destination, saveTo, type Write } from '../files/destination.js';
import type { Deadline } from '../http/deadline.js';
import type { Reply, Request, Transport } from '../http/transport.js';
import type { CallOptions } from '../options.js';
import { inMemory, Outcomes, type Signed } from './outcomes.js';

/** Results of these types never hold the document. */
const BARE_SIGNATURES = ['application/pkcs7-signature', 'application/octet-stream'];

type QueueRoute = 'POST /v1/signatures' | 'POST /v1/signature-extensions';

/** A request for a signature or an extension, and the ways to get its outcome. */
export class Submission<R extends QueueRoute> {
  constructor(
    private readonly transport: Transport,
    private readonly route: R,
    private readonly call: CallOptions,
    /** Its `query` is sent only by a caller who waits for the result. */
    private readonly request: Pick<Request<R>, 'args' | 'query'>,
  ) {}

  result(): Promise<Signed> {
    return this.transport.within(this.call, (deadline) =>
      inMemory((write) => this.sendAndWrite(deadline, write)),
    );
  }

  resultTo(to: Destination): Promise<Signature> {
    return this.transport.within(this.call, (deadline) =>
      saveTo(to, deadline.signal, (write) => this.sendAndWrite(deadline, write)),
    );
  }

  async accepted(): Promise<Signature> {
    const request = { args: this.request.args, headers: { Prefer: 'respond-async' } };
    const reply = await this.transport.within(this.call, (deadline) =>
      this.send(request, deadline),
    );
    return reply.value;
  }

  private async sendAndWrite(deadline: Deadline, write: Write): Promise<Signature> {
    const accepted = await this.send(this.request, deadline);
    const outcomes = new Outcomes(this.transport, deadline);
    const signature = await outcomes.signed(accepted.value.id, accepted, write);
    // Otherwise, logging the signature would log the document.
    if (!BARE_SIGNATURES.includes(signature.result?.contentType ?? ''))
      delete signature.result?.content;
    return signature;
  }

  private send(request: Request<R>, deadline: Deadline): Promise<Reply<Signature>> {
    const { idempotencyKey } = this.call;
    return this.transport.send(this.route, { ...request, idempotencyKey }, deadline);
  }
}
