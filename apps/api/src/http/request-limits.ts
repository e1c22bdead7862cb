import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Caller, RequestClass } from '#accounts';
import { type Lease, OpenCalls, policiesFor, RateLimiter, type Standing } from '#limits';
import { RedisUnavailable } from '#redis';
import { isRead } from './etags.js';
import { describePolicies, describeWindow, fullBacklogOf, sendRefusal } from './limit-answers.js';

interface Passage {
  standing: Standing;
  passedAt: number;
  release?: () => Promise<void>;
}

/** Holds requests to their limits, and tells every answer where its caller stands. */
@Injectable()
export class RequestLimits {
  private readonly passages = new WeakMap<FastifyReply, Passage>();

  constructor(
    private readonly limiter: RateLimiter,
    private readonly openCalls: OpenCalls,
  ) {}

  install(fastify: FastifyInstance): void {
    fastify.addHook('onSend', (_request, reply, payload, done) => {
      const passage = this.passages.get(reply);
      if (!passage) return done(null, payload);
      const { standing, passedAt, release } = passage;
      // Reset counts from the answer, which may come long after the request.
      const elapsed = performance.now() - passedAt;
      const window = { ...standing.tightest, freesInMs: standing.tightest.freesInMs - elapsed };
      describeWindow(reply, fullBacklogOf(reply) ?? window, standing.nowMs + elapsed);
      if (!release) return done(null, payload);
      // Before the answer, or a client's next call could find its last one still open.
      void release().then(() => done(null, payload));
    });
  }

  /** Answers whether the request goes on. If not, its 429 has been sent. */
  async enforce(reply: FastifyReply, caller: Caller, requestClass: RequestClass): Promise<boolean> {
    describePolicies(reply, policiesFor(caller, requestClass));
    const counting = this.limiter.count(caller, requestClass);
    const standing = await (requestClass === 'read' ? counting.catch(unlessRedisIsAway) : counting);
    if (standing?.refusal) sendRefusal(reply, standing.refusal, standing.nowMs);
    else if (standing) this.pass(reply, standing);
    return !standing?.refusal;
  }

  /** Counts a request where there is room, and never refuses it. */
  async charge(reply: FastifyReply, caller: Caller, requestClass: RequestClass): Promise<void> {
    describePolicies(reply, policiesFor(caller, requestClass));
    const standing = await this.limiter.count(caller, requestClass).catch(unlessRedisIsAway);
    if (standing) this.pass(reply, standing);
  }

  /** For a request that no limit covers: the headers tell of its method's class. */
  async describe(reply: FastifyReply, caller: Caller): Promise<void> {
    const requestClass = isRead(reply.request) ? 'read' : 'write';
    describePolicies(reply, policiesFor(caller, requestClass));
    const standing = await this.limiter.look(caller, requestClass).catch(unlessRedisIsAway);
    if (standing) this.pass(reply, standing);
  }

  private pass(reply: FastifyReply, standing: Standing & { lease?: Lease }): void {
    const release = standing.lease && this.releaseOnHangUp(reply, standing.lease);
    this.passages.set(reply, { standing, passedAt: performance.now(), release });
  }

  private releaseOnHangUp(reply: FastifyReply, lease: Lease): () => Promise<void> {
    let released: Promise<void> | undefined;
    const release = (): Promise<void> => (released ??= this.openCalls.release(lease));
    void reply.request.closed.then(release);
    return release;
  }
}

export function unlessRedisIsAway(error: unknown): undefined {
  if (error instanceof RedisUnavailable) return undefined;
  throw error;
}
