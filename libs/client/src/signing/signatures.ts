import type { Signature, SignatureRetry } from '../api-types.js';
import { type Destination, saveTo, type Write } from '../files/destination.js';
import type { Deadline } from '../http/deadline.js';
import type { Transport } from '../http/transport.js';
import { listOf, type ListMethod, type Method, methodOf } from '../methods.js';
import { type CallOptions, splitOptions } from '../options.js';
import { inMemory, Outcomes, type Signed } from './outcomes.js';

export class Signatures {
  readonly get: Method<'GET /v1/signatures/{id}'>;
  readonly list: ListMethod<'GET /v1/signatures'>;
  readonly cancel: Method<'POST /v1/signatures/{id}/cancel'>;
  readonly update: Method<'PATCH /v1/signatures/{id}'>;
  readonly delete: Method<'DELETE /v1/signatures/{id}'>;

  constructor(private readonly transport: Transport) {
    this.get = methodOf(transport, 'GET /v1/signatures/{id}');
    this.list = listOf(transport, 'GET /v1/signatures');
    this.cancel = methodOf(transport, 'POST /v1/signatures/{id}/cancel');
    this.update = methodOf(transport, 'PATCH /v1/signatures/{id}');
    this.delete = methodOf(transport, 'DELETE /v1/signatures/{id}');
  }

  /** Retries an expired signature without another upload. Returns the new signature at once. */
  async retry(id: string, options?: SignatureRetry & CallOptions): Promise<Signature> {
    const [call, body] = splitOptions<SignatureRetry>(options);
    const reply = await this.transport.within(call, (deadline) =>
      this.transport.send(
        'POST /v1/signatures/{id}/retry',
        { args: [id, body], headers: { Prefer: 'respond-async' } },
        deadline,
      ),
    );
    return reply.value;
  }

  /** The signature once it has ended, as `DONE` or as `ERROR`. */
  wait(id: string, options: CallOptions = {}): Promise<Signature> {
    return this.transport.within(options, (deadline) =>
      new Outcomes(this.transport, deadline).signature(id),
    );
  }

  /** Waits if necessary, and returns the signed file. If the signature failed, throws its error. */
  result(signature: Signature | string, options: CallOptions = {}): Promise<Signed> {
    return this.transport.within(options, (deadline) =>
      inMemory((write) => this.writeResult(signature, deadline, write)),
    );
  }

  /** Like `result`, but streams the signed file to a path or a stream. */
  download(
    signature: Signature | string,
    to: Destination,
    options: CallOptions = {},
  ): Promise<Signature> {
    return this.transport.within(options, (deadline) =>
      saveTo(to, deadline.signal, (write) => this.writeResult(signature, deadline, write)),
    );
  }

  private writeResult(
    signature: Signature | string,
    deadline: Deadline,
    write: Write,
  ): Promise<Signature> {
    const id = typeof signature === 'string' ? signature : signature.id;
    const known = typeof signature === 'string' ? undefined : { value: signature, retryAfterMs: 0 };
    return new Outcomes(this.transport, deadline).signed(id, known, write);
  }
}
