import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { TooLarge } from '#errors';
import { ByteBudget, type Hold } from './byte-budget.js';
import { LoadShares, type Urgency } from './load-shares.js';
import { LoopDelay } from './loop-delay.js';
import { Overloaded } from './overloaded.js';

const AGE_EVERY_MS = 500;

declare module 'fastify' {
  interface FastifyRequest {
    /** The part of the byte budget that its body has, or for a read its download. */
    hold?: Hold;
    /** Ends the request's place among its organization's open ones. */
    leave?: () => void;
  }
}

function urgencyOf({ requestClass }: FastifyRequest): Urgency {
  return requestClass === 'bulk' || requestClass === 'read' ? requestClass : 'change';
}

/** Refuses, after the gate and before the body is read, what there is no time or memory for. */
export function addShedding(fastify: FastifyInstance): void {
  const delay = new LoopDelay();
  const shares = new LoadShares();
  const budget = new ByteBudget();

  const stopSampling = delay.start();
  const aging = setInterval(() => {
    shares.age();
  }, AGE_EVERY_MS).unref();
  fastify.addHook('onClose', () => {
    stopSampling();
    clearInterval(aging);
  });

  fastify.addHook('preParsing', (request, _reply, payload, done) => {
    const declared = Number(request.headers['content-length'] ?? 0);
    const { bodyLimit } = request.routeOptions;
    // First, since no retry would help.
    if (declared > bodyLimit) throw new TooLarge('this request', bodyLimit);

    // The operator, the probes and the deletion of a leaked key are never shed.
    if (request.caller && request.requestClass !== 'unlimited') {
      const organizationId = request.caller.organization.id;
      const urgency = urgencyOf(request);
      request.leave = shares.enter(organizationId, urgency, delay.ms);
      if (!request.leave) throw new Overloaded('time');
      request.hold = budget.open(organizationId, urgency === 'bulk');
      if (urgency !== 'read') request.hold.reserve(declared);
    }
    done(null, payload);
  });

  // Not before now: a request whose client hung up goes on, and keeps its memory.
  fastify.addHook('onSend', (request, _reply, payload, done) => {
    if (request.caller) shares.count(request.caller.organization.id);
    const { hold } = request;
    // An answer that is streamed holds a slice of its file, or the document that was sent.
    const keepsBytes = payload instanceof Readable || request.requestClass === 'read';
    if (keepsBytes) void request.closed.then(() => hold?.release());
    else hold?.release();
    request.leave?.();
    request.leave = undefined;
    done(null, payload);
  });
}
