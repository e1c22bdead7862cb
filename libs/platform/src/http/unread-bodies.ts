import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { MIB } from '../data/bytes.js';

const MAX_BYTES = 512 * MIB;
const MAX_SECONDS = 60;
const MAX_IDLE_SECONDS = 5;

const draining = new WeakSet<Socket>();

/** Whether the request now arriving on this socket has had its answer. */
export const isDraining = (socket: Socket): boolean => draining.has(socket);

/** Sees to it that a client whose request is refused before its body is read gets the refusal. */
export function handleUnreadBodies(server: Server): void {
  server.prependListener('request', (request, response) => {
    // Ahead of Node's own listener, which closes the socket.
    response.prependListener('finish', () => {
      if (!request.complete) drain(request);
    });
  });
  // Node would invite the body at once. Here that waits until something starts to read it.
  server.on('checkContinue', (request: IncomingMessage, response: ServerResponse) => {
    request.once('resume', () => {
      if (!response.headersSent) response.writeContinue();
    });
    server.emit('request', request, response);
  });
}

/**
 * Reads and drops the rest of a body. Closing a socket with bytes unread resets the connection,
 * and many clients look for an answer only once they have sent everything.
 */
function drain(request: IncomingMessage): void {
  const { socket } = request;
  if (socket.destroyed) return;
  draining.add(socket);

  // Node calls this after a connection's last answer, and has no option to linger.
  const close = socket.destroySoon.bind(socket);
  let isLast = false;
  socket.destroySoon = () => (isLast = true);

  const start = socket.bytesRead;
  let [read, seconds, idleSeconds] = [start, 0, 0];
  const timer = setInterval(() => {
    idleSeconds = socket.bytesRead === read ? idleSeconds + 1 : 0;
    read = socket.bytesRead;
    if (++seconds >= MAX_SECONDS || idleSeconds >= MAX_IDLE_SECONDS || read - start > MAX_BYTES) {
      clearInterval(timer);
      socket.destroy();
    }
  }, 1000).unref();

  request.once('end', () => {
    clearInterval(timer);
    draining.delete(socket);
    Reflect.deleteProperty(socket, 'destroySoon');
    if (isLast) close();
  });
  request.unpipe().resume();
}
