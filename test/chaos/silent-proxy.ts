import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { LOOPBACK } from '../../apps/cli/src/servers/loopback.js';

export interface Link {
  /** The start of all that the client has sent. */
  sent: string;
  isSilent: boolean;
  /** The client has closed its side. */
  isGivenUp: boolean;
  /** Falls silent just after the next message that holds this text has passed. */
  silentAfter?: string;
}

/** Stands before a server like a NAT: a link that it has dropped passes nothing, not even a close. */
export async function silentProxy() {
  const links: Link[] = [];
  const sockets: Socket[] = [];
  let target: URL;

  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: LOOPBACK, port: Number(target.port), noDelay: true });
    const link: Link = { sent: '', isSilent: false, isGivenUp: false };
    links.push(link);
    sockets.push(client, upstream);
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ] as const) {
      from.on('data', (bytes) => link.isSilent || to.write(bytes));
      from.on('close', () => link.isSilent || to.end());
      from.on('error', () => undefined);
    }
    client.on('close', () => (link.isGivenUp = true));
    client.on('data', (bytes: Buffer) => {
      if (link.sent.length < 20_000) link.sent += bytes.toString('latin1');
      if (link.silentAfter && bytes.includes(link.silentAfter)) link.isSilent = true;
    });
  });
  await once(server.listen(0, LOOPBACK), 'listening');

  return {
    /** Answers the URL that leads to `url` through the proxy. */
    before(url: string) {
      target = new URL(url);
      const { port } = server.address() as AddressInfo;
      return Object.assign(new URL(url), { port }).href;
    },
    live: () => links.filter(({ isSilent, isGivenUp }) => !isSilent && !isGivenUp),
    close() {
      for (const socket of sockets) socket.destroy();
      server.close();
    },
  };
}
