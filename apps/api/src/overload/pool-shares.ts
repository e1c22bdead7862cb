import type { FastifyInstance } from 'fastify';
import { PoolShare } from '#database';

/** Of the pool's 12. */
const ORGANIZATION_CONNECTIONS = 4;

/** Keeps any one organization's requests from filling the Postgres pool, whatever they do. */
export function addPoolShares(fastify: FastifyInstance): void {
  const requests = new PoolShare(ORGANIZATION_CONNECTIONS);
  // Apart, so that a leaked key's flood does not hold up its deletion.
  const keyDeletions = new PoolShare(1);

  fastify.addHook('preHandler', ({ caller, requestClass }, _reply, done) => {
    // Admissions have their lane's bound, and go on to grant slots to every organization.
    if (!caller || requestClass === 'sign' || requestClass === 'bulk') return done();
    const share = requestClass === 'unlimited' ? keyDeletions : requests;
    share.within(caller.organization.id, done);
  });
}
