import type { Socket } from 'node:net';
import type { FastifyInstance } from 'fastify';

/** Closes connections that never complete their TLS handshake, and so cannot receive a response. */
export function closeFailedHandshakes(fastify: FastifyInstance): void {
  // Runs before Node's own listener, which would write an HTTP error that can never be sent.
  fastify.server.prependListener('tlsClientError', (_: Error, socket: Socket) => socket.destroy());

  // The HTTP server does not track connections during their handshake, so a shutdown would wait for
  // them.
  const sockets = new Set<Socket>();
  fastify.server.on('connection', (socket: Socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
  });
  fastify.addHook('preClose', (done) => {
    for (const socket of sockets) socket.destroy();
    done();
  });
}
