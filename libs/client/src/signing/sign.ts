import type { DocumentToSign, Signature } from '../api-types.js';
import { isBytes, sizeOf } from '../files/bytes.js';
import { type Destination, saveTo, type Write } from '../files/destination.js';
import type { Deadline } from '../http/deadline.js';
import type { Request, Transport } from '../http/transport.js';
import { type CallOptions, splitOptions } from '../options.js';
import { inMemory, Outcomes, type Signed } from './outcomes.js';
import { documentOf, type SignOptions, type SignSource } from './sources.js';

const ROUTE = 'POST /v1/signatures';
/**
 * A small file comes back inside the 200 response, which saves a request. A large one is better
 * streamed.
 */
const MAX_INLINE_BYTES = 4 * 1024 * 1024;
/** Results of these types never hold the document. */
const BARE_SIGNATURES = ['application/pkcs7-signature', 'application/octet-stream'];

export async function sign(
  transport: Transport,
  source: SignSource,
  options?: SignOptions,
): Promise<Signed> {
  const [call, request] = requestOf(source, options);
  return transport.within(call, (deadline) =>
    inMemory((write) => signAndWrite(transport, request, deadline, write)),
  );
}

export async function signTo(
  transport: Transport,
  source: SignSource,
  to: Destination,
  options?: SignOptions,
): Promise<Signature> {
  const [call, request] = requestOf(source, options);
  return transport.within(call, (deadline) =>
    saveTo(to, deadline.signal, (write) => signAndWrite(transport, request, deadline, write)),
  );
}

export async function submit(
  transport: Transport,
  source: SignSource,
  options?: SignOptions,
): Promise<Signature> {
  const [call, request] = requestOf(source, options);
  request.headers = { Prefer: 'respond-async' };
  const reply = await transport.within(call, (deadline) =>
    transport.send(ROUTE, request, deadline),
  );
  return reply.value;
}

function requestOf(
  source: SignSource,
  options?: SignOptions,
): [CallOptions, Request<typeof ROUTE>] {
  const [call, fields] = splitOptions<SignOptions>(options);
  const body = Array.isArray(source)
    ? { ...fields, documents: source.map(documentOf) }
    : { ...fields, document: documentOf(source) };
  return [call, { args: [body], idempotencyKey: call.idempotencyKey }];
}

async function signAndWrite(
  transport: Transport,
  request: Request<typeof ROUTE>,
  deadline: Deadline,
  write: Write,
): Promise<Signature> {
  const { document, documents = [document!] } = request.args[0];
  if (isSmall(documents)) request.query = { include: 'content' };
  const accepted = await transport.send(ROUTE, request, deadline);
  const outcomes = new Outcomes(transport, deadline);
  const signature = await outcomes.signed(accepted.value.id, accepted, write);
  // Otherwise, logging the signature would log the document.
  if (!BARE_SIGNATURES.includes(signature.result?.contentType ?? ''))
    delete signature.result?.content;
  return signature;
}

function isSmall(documents: DocumentToSign[]): boolean {
  const sizes = documents.map(({ content }) =>
    isBytes(content) ? sizeOf(content) : (content?.length ?? Infinity),
  );
  return sizes.reduce((sum, size) => sum + size, 0) <= MAX_INLINE_BYTES;
}
