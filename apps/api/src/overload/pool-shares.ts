import type { FastifyInstance } from 'fastify';
import { PoolShare } from '#database';

/** Out of the pool's 10 connections. The last 2 are for organizations that hold none. */
const REQUESTS = { inAll: 6, kept: 2 };
const KEY_DELETIONS = { inAll: 2, kept: 1 };

/** Leaves part of the Postgres pool to admission, whatever any number of organizations do. */
export function addPoolShares(fastify: FastifyInstance): void {
  const requests = new PoolShare(REQUESTS.inAll, REQUESTS.kept);
  // A separate share, so that a flood from a leaked key does not delay that key's deletion.
  const keyDeletions = new PoolShare(KEY_DELETIONS.inAll, KEY_DELETIONS.kept);

  fastify.addHook('preHandler', ({ organizationId, requestClass, routeOptions }, _reply, done) => {
    const { endpoint } = routeOptions.config;
    // Admissions are exempt. Their lane already limits them, and they go on to grant slots to every
    // organization.
    if (!organizationId || (endpoint?.class === 'sign' && !endpoint.admitsNothing)) return done();
    const share = requestClass === 'unlimited' ? keyDeletions : requests;
    share.within(organizationId, done);
  });
}
