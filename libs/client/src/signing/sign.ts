import type { DocumentToSign, Signature } from '../api-types.js';
import type { Request, Transport } from '../http/transport.js';
import { type CallOptions, splitOptions } from '../options.js';
import { Outcomes, type Signed } from './outcomes.js';
import { documentOf, type SignOptions, type Source } from './sources.js';

const ROUTE = 'POST /v1/signatures';
/**
 * A small PDF comes back inside the 200 response, which saves a request. A large one is better
 * streamed.
 */
const MAX_INLINE_BYTES = 4 * 1024 * 1024;

export async function sign(
  transport: Transport,
  source: Source,
  options?: SignOptions,
): Promise<Signed> {
  const [call, request] = requestOf(source, options);
  const isSmall = sizeOf(request.args[0].document) <= MAX_INLINE_BYTES;
  if (isSmall) request.query = { include: 'content' };
  return transport.within(call, async (deadline) => {
    const accepted = await transport.send(ROUTE, request, deadline);
    const signed = await new Outcomes(transport, deadline).signed(accepted.value.id, accepted);
    // Otherwise, logging the signature would log the document.
    if (signed.signature.format === 'pades') delete signed.signature.result?.content;
    return signed;
  });
}

export async function submit(
  transport: Transport,
  source: Source,
  options?: SignOptions,
): Promise<Signature> {
  const [call, request] = requestOf(source, options);
  request.headers = { Prefer: 'respond-async' };
  const reply = await transport.within(call, (deadline) =>
    transport.send(ROUTE, request, deadline),
  );
  return reply.value;
}

function requestOf(source: Source, options?: SignOptions): [CallOptions, Request<typeof ROUTE>] {
  const [call, fields] = splitOptions<SignOptions>(options);
  const body = { ...fields, document: documentOf(source) };
  return [call, { args: [body], idempotencyKey: call.idempotencyKey }];
}

function sizeOf({ content }: DocumentToSign): number {
  if (content instanceof ArrayBuffer) return content.byteLength;
  return content instanceof Blob ? content.size : (content?.length ?? Infinity);
}
