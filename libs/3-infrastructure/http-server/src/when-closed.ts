import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

/** One listener for each socket, however many requests are pipelined on it. */
const openResponses = new WeakMap<Socket, Set<() => void>>();

/** A response that is queued behind another never emits `close`, but its socket does. */
export function whenClosed(response: ServerResponse): Promise<void> {
  const { socket } = response.req;
  if (socket.destroyed) return Promise.resolve();
  const open = openResponses.get(socket) ?? watch(socket);
  return new Promise((resolve) => {
    const close = (): void => {
      open.delete(close);
      resolve();
    };
    open.add(close);
    response.once('close', close);
  });
}

function watch(socket: Socket): Set<() => void> {
  const open = new Set<() => void>();
  openResponses.set(socket, open);
  socket.once('close', () => {
    for (const close of open) close();
  });
  return open;
}
