import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { freeBytes, MIB } from '#data';

const MAX_BYTES = 1024 * MIB;
const MAX_SECONDS = 60;
const MAX_IDLE_SECONDS = 5;
/**
 * The rate at which all refused bodies together are drained, so that they cannot slow accepted
 * requests.
 */
const BYTES_PER_SECOND = 64 * MIB;

const draining = new Set<Socket>();

/** Whether the request still arriving on this socket has already been answered. */
export const isDraining = (socket: Socket): boolean => draining.has(socket);

/** Makes sure that a client receives its refusal even if its request's body was never read. */
export function handleUnreadBodies(server: Server): void {
  server.prependListener('request', (request, response) => {
    // Runs before Node's own listener, which closes the socket.
    response.prependListener('finish', () => {
      if (!request.complete) drain(request);
    });
  });
  // Node would send `100 Continue` at once. Here it is sent only when something starts to read the
  // body.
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

  // Node calls this after a connection's last response, and has no option to delay the close.
  const close = socket.destroySoon.bind(socket);
  let isLast = false;
  socket.destroySoon = () => (isLast = true);

  let [bytes, bytesThisSecond, seconds, idleSeconds] = [0, 0, 0, 0];
  const timer = setInterval(() => {
    idleSeconds = bytesThisSecond === 0 ? idleSeconds + 1 : 0;
    bytesThisSecond = 0;
    if (++seconds >= MAX_SECONDS || idleSeconds >= MAX_IDLE_SECONDS) socket.destroy();
    else request.resume();
  }, 1000).unref();
  const forget = (): void => {
    clearInterval(timer);
    draining.delete(socket);
    socket.off('close', forget);
  };
  socket.once('close', forget);

  request.once('end', () => {
    forget();
    Reflect.deleteProperty(socket, 'destroySoon');
    if (isLast) close();
  });
  request.unpipe().on('data', (chunk: Buffer) => {
    const { length } = chunk;
    freeBytes(chunk);
    bytesThisSecond += length;
    if ((bytes += length) > MAX_BYTES) socket.destroy();
    else if (bytesThisSecond > BYTES_PER_SECOND / draining.size) request.pause();
  });
  // Start reading, or Node would discard the body itself at full speed.
  request.read();
  request.resume();
}
