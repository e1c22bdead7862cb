import { Socket } from 'node:net';

/** The sockets under a pool. Closing them is the one way to fail statements that get no answer. */
export class Sockets {
  private readonly open = new Set<Socket>();
  private readByClosed = 0;
  /** While set, a new connection fails at once, and with it each statement that waits for one. */
  blocked = false;

  get bytesRead(): number {
    return [...this.open].reduce((sum, { bytesRead }) => sum + bytesRead, this.readByClosed);
  }

  create(): Socket {
    const socket = new Socket();
    this.open.add(socket);
    socket.once('close', () => {
      this.open.delete(socket);
      this.readByClosed += socket.bytesRead;
    });
    // Wait until the driver has called `connect`, which would reopen a destroyed socket.
    if (this.blocked) process.nextTick(() => socket.destroy());
    return socket;
  }

  closeAll(): void {
    for (const socket of this.open) socket.destroy();
  }
}
