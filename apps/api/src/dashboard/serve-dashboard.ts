import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { NotFound } from '#platform';

const BUILD = fileURLToPath(new URL('../../../../dashboard', import.meta.url));
const NOT_BUILT = 'The dashboard is not built. Run `npm run build`.\n';
const FILE = /^(assets\/)?[\w-][\w.-]*\.\w+$/;

const HEADERS = {
  'Content-Security-Policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; '),
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
};

/** The app's files, and its page for every route that is the app's own. */
export async function serveDashboard(fastify: FastifyInstance): Promise<void> {
  await fastify.register(async (scope) => {
    await scope.register(fastifyStatic, { root: BUILD, serve: false, suppressWarning: true });
    scope.get('/dashboard', send);
    scope.get('/dashboard/*', send);
  });
}

function send(request: FastifyRequest, reply: FastifyReply): FastifyReply {
  const { '*': path = '' } = request.params as { '*'?: string };
  if (/^api(\/|$)/.test(path)) throw new NotFound('endpoint');
  void reply.headers(HEADERS);
  if (FILE.test(path)) {
    // The names of assets hold a hash of their content.
    return reply.sendFile(
      path,
      path.startsWith('assets/') ? { maxAge: '1y', immutable: true } : {},
    );
  }
  if (!existsSync(join(BUILD, 'index.html'))) return reply.status(404).send(NOT_BUILT);
  return reply.header('Cache-Control', 'no-cache').sendFile('index.html', { cacheControl: false });
}
