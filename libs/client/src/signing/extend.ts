import type { DocumentToExtend, NewSignatureExtension, Signature } from '../api-types.js';
import { type Destination, saveTo, type Write } from '../files/destination.js';
import type { Deadline } from '../http/deadline.js';
import type { Request, Transport } from '../http/transport.js';
import { type CallOptions, splitOptions } from '../options.js';
import { inMemory, Outcomes, type Signed } from './outcomes.js';
import { documentOf } from './sources.js';

const ROUTE = 'POST /v1/signature-extensions';

/** A signed file's bytes, or `{ content }` or `{ id }`, each with a `name` and `reference`. */
export type ExtendSource = Uint8Array | Blob | DocumentToExtend;
export type ExtendOptions = Omit<NewSignatureExtension, 'document'> & CallOptions;

export async function extend(
  transport: Transport,
  source: ExtendSource,
  options: ExtendOptions,
): Promise<Signed> {
  const [call, request] = requestOf(source, options);
  return transport.within(call, (deadline) =>
    inMemory((write) => extendAndWrite(transport, request, deadline, write)),
  );
}

export async function extendTo(
  transport: Transport,
  source: ExtendSource,
  to: Destination,
  options: ExtendOptions,
): Promise<Signature> {
  const [call, request] = requestOf(source, options);
  return transport.within(call, (deadline) =>
    saveTo(to, deadline.signal, (write) => extendAndWrite(transport, request, deadline, write)),
  );
}

export async function submitExtension(
  transport: Transport,
  source: ExtendSource,
  options: ExtendOptions,
): Promise<Signature> {
  const [call, request] = requestOf(source, options);
  request.headers = { Prefer: 'respond-async' };
  const reply = await transport.within(call, (deadline) =>
    transport.send(ROUTE, request, deadline),
  );
  return reply.value;
}

function requestOf(
  source: ExtendSource,
  options: ExtendOptions,
): [CallOptions, Request<typeof ROUTE>] {
  const [call, fields] = splitOptions<ExtendOptions>(options);
  const body = { ...fields, document: documentOf(source) };
  return [call, { args: [body], idempotencyKey: call.idempotencyKey }];
}

async function extendAndWrite(
  transport: Transport,
  request: Request<typeof ROUTE>,
  deadline: Deadline,
  write: Write,
): Promise<Signature> {
  const accepted = await transport.send(ROUTE, request, deadline);
  return new Outcomes(transport, deadline).signed(accepted.value.id, accepted, write);
}
