import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { freeBytes } from '#data';
import { type Call, Flood } from './flood.js';

/** Identical calls from one key count as a flood once the gate refuses this many in a second. */
const FLOOD_REFUSALS = 200;
const COUNT_EVERY_MS = 1000;
/**
 * Delays the refusal, to slow a client that retries at once. A client that waits for `Retry-After`
 * loses almost nothing.
 */
const HOLD_MS = 250;

declare module 'fastify' {
  interface FastifyRequest {
    hasPassedGate?: true;
  }
}

/** Calls with the same name get the same decision from the gate. */
function nameOf({ method, url, headers }: IncomingMessage): string | undefined {
  return headers.authorization && `${headers.authorization} ${method} ${url}`;
}

/**
 * Keeps the refusals of a flood from taking time away from accepted work. Most refusals are copies
 * of one response, sent before the framework sees the request. These hooks must be added after the
 * gate's, and after all hooks that add headers.
 */
export function addSharedRefusals(fastify: FastifyInstance): void {
  const floods = new Map<string | undefined, Flood>();
  const refusals = new Map<string | undefined, number>();
  const floodOf = (request: IncomingMessage): Flood | undefined =>
    floods.size > 0 ? floods.get(nameOf(request)) : undefined;
  const route = ({ request, response }: Call): void => fastify.routing(request, response);

  function countRefusals(name: string | undefined, more: number): void {
    if (!name) return;
    const count = (refusals.get(name) ?? 0) + more;
    refusals.set(name, count);
    if (count >= FLOOD_REFUSALS && !floods.has(name)) floods.set(name, new Flood(route));
  }

  const counting = setInterval(() => {
    for (const [name, flood] of floods) {
      if (flood.isIdle && (refusals.get(name) ?? 0) < FLOOD_REFUSALS) floods.delete(name);
    }
    refusals.clear();
  }, COUNT_EVERY_MS).unref();
  fastify.addHook('onClose', () => clearInterval(counting));

  // oxlint-disable-next-line typescript/unbound-method -- it is the listener to be replaced
  fastify.server.off('request', fastify.routing).on('request', (request, response) => {
    const flood = floodOf(request);
    if (flood) flood.join({ request, response });
    else route({ request, response });
  });
  fastify.addHook('onRequest', (request, _reply, done) => {
    request.hasPassedGate = true;
    floodOf(request.raw)?.settle(request.raw, false);
    done();
  });
  fastify.addHook('onSend', (request, reply, payload, done) => {
    if (request.hasPassedGate) return done(null, payload);
    const isRefused = reply.statusCode === 429;
    const sharers = floodOf(request.raw)?.settle(request.raw, isRefused) ?? [];
    if (isRefused) countRefusals(nameOf(request.raw), 1 + sharers.length);
    if (sharers.length === 0) return done(null, payload);
    // Free the bodies now. After so long a wait, they would be costly to garbage collect.
    for (const call of sharers) freeBytes(call.request.read() as Buffer | null);
    setTimeout(() => {
      sendCopies(reply, payload as string, sharers);
      done(null, payload);
    }, HOLD_MS);
  });
}

function sendCopies(reply: FastifyReply, body: string, calls: Call[]): void {
  reply.request.copies = calls.length;
  const headers = { ...reply.getHeaders(), 'content-length': Buffer.byteLength(body) };
  for (const { response } of calls)
    response.writeHead(429, headers as OutgoingHttpHeaders).end(body);
}
