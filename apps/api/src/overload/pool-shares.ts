import type { FastifyInstance } from 'fastify';
import { PoolShare } from '#database';

/** Out of the pool's 11 connections. */
const ORGANIZATION_CONNECTIONS = 4;

/** Keeps any one organization's requests from filling the Postgres pool, whatever they do. */
export function addPoolShares(fastify: FastifyInstance): void {
  const requests = new PoolShare(ORGANIZATION_CONNECTIONS);
  // A separate share, so that a flood from a leaked key does not delay that key's deletion.
  const keyDeletions = new PoolShare(1);

  fastify.addHook('preHandler', ({ caller, requestClass }, _reply, done) => {
    // Signing requests are exempt. Their lane already limits them, and they go on to grant slots to
    // every organization.
    if (!caller || requestClass === 'sign' || requestClass === 'bulk') return done();
    const share = requestClass === 'unlimited' ? keyDeletions : requests;
    share.within(caller.organization.id, done);
  });
}
