import type { IncomingMessage } from 'node:http';
import { setFlagsFromString } from 'node:v8';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Lifecycle } from '#lifecycle';
import { type Call, Flood, type Shareable } from './flood.js';
import { RefusalCopies } from './refusal-copies.js';
import { RefusalPace } from './refusal-pace.js';

/** Identical calls from one key count as a flood once the gate refuses this many in a second. */
const FLOOD_REFUSALS = 200;
const COUNT_EVERY_MS = 1000;
/** How long a refusal is copied. It is held for longer, so its log line can count its copies. */
const FRESH_MS = 100;

declare module 'fastify' {
  interface FastifyRequest {
    hasPassedGate?: true;
  }
}

/** A request that a flood has sent to the gate. */
type Checked = IncomingMessage & { flood?: Flood };

/** Calls with the same name get the same decision from the gate. */
function nameOf({ method, url, headers }: IncomingMessage): string | undefined {
  return headers.authorization && `${headers.authorization} ${method} ${url}`;
}

/**
 * Keeps the refusals of a flood from taking time away from accepted work. Most refusals are copies
 * of one response, sent before the framework sees the request. These hooks must be added after the
 * gate's, and after all hooks that add headers.
 */
export function addSharedRefusals(fastify: FastifyInstance, lifecycle: Lifecycle): void {
  // Once many requests have lived long, V8 would put parts of every request in the old heap, and
  // each refused one would stay until a full collection.
  setFlagsFromString('--no-allocation-site-pretenuring');
  const floods = new Map<string | undefined, Flood>();
  const refusals = new Map<string | undefined, number>();
  const pace = new RefusalPace(lifecycle);

  function countRefusals({ raw }: FastifyRequest, more: number): void {
    const name = nameOf(raw);
    if (!name) return;
    const count = (refusals.get(name) ?? 0) + more;
    refusals.set(name, count);
    if (count < FLOOD_REFUSALS || floods.has(name)) return;
    const flood: Flood = new Flood(({ request, response }) => {
      (request as Checked).flood = flood;
      fastify.routing(request, response);
    });
    floods.set(name, flood);
  }

  function shareable(reply: FastifyReply, body: string): Shareable {
    const { request } = reply;
    const freshUntil = performance.now() + FRESH_MS;
    let copies: RefusalCopies | undefined;
    return {
      // The log line is written as soon as the client hangs up.
      isFresh: () => performance.now() < freshUntil && !request.socket.destroyed,
      share(calls: Call[]) {
        request.copies = (request.copies ?? 0) + calls.length;
        countRefusals(request, calls.length);
        pace.add((copies ??= new RefusalCopies(reply, body)).prepare(calls));
      },
    };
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
    const flood = floods.size > 0 ? floods.get(nameOf(request)) : undefined;
    if (flood) flood.join({ request, response });
    else fastify.routing(request, response);
  });
  fastify.addHook('onRequest', (request, _reply, done) => {
    request.hasPassedGate = true;
    (request.raw as Checked).flood?.settle(false);
    done();
  });
  fastify.addHook('onSend', (request, reply, payload, done) => {
    const raw: Checked = request.raw;
    const { flood } = raw;
    // An answer that fails comes here a second time.
    if (flood) raw.flood = undefined;
    const isRefused = !request.hasPassedGate && reply.statusCode === 429;
    if (isRefused) countRefusals(request, 1);
    if (!request.hasPassedGate) flood?.settle(isRefused);
    if (flood && isRefused) {
      flood.refusal = shareable(reply, payload as string);
      return pace.add(() => done(null, payload));
    }
    flood?.end();
    done(null, payload);
  });
}
