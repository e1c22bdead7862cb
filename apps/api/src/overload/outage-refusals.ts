import type { FastifyInstance } from 'fastify';
import { type DatabaseHealth, DatabaseUnavailable } from '#platform';

/** While Postgres is known to be away, no body is read only to be refused. */
export function addOutageRefusals(fastify: FastifyInstance, database: DatabaseHealth): void {
  fastify.addHook('onRequest', (request, _reply, done) => {
    const { endpoint } = request.routeOptions.config;
    if (!endpoint || request.method === 'GET' || request.method === 'HEAD') return done();
    // The endpoints that take documents know which of their statements is the commit.
    request.mayCommit = endpoint.upload !== 'documents';
    done(database.isUp ? undefined : new DatabaseUnavailable(false));
  });
}
