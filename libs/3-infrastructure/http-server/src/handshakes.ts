import type { Socket } from 'node:net';
import type { FastifyInstance } from 'fastify';

/** Closes the connections that never get through their TLS handshake, and so take no answer. */
export function closeFailedHandshakes(fastify: FastifyInstance): void {
  // Ahead of Node's own listener, which would have an HTTP error written that never leaves.
  fastify.server.prependListener('tlsClientError', (_: Error, socket: Socket) => socket.destroy());

  // A stop would wait for those in mid-handshake: the HTTP server does not know them yet.
  const sockets = new Set<Socket>();
  fastify.server.on('connection', (socket: Socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
  });
  fastify.addHook('preClose', (done) => {
    for (const socket of sockets) socket.destroy();
    done();
  });
}
