import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { expect } from 'vitest';

/** The settings under which the service may call a receiver. */
export const ALLOW_RECEIVER = { QGW_OUTBOUND_ALLOW: '127.0.0.1/32' };

type Behaviour = number | 'hang' | ((response: ServerResponse) => void);

export interface Received {
  path: string;
  headers: Record<string, string>;
  body: string;
}

/** Throws unless the Standard Webhooks package accepts the request. Answers its event. */
export function verified({ body, headers }: Received, secret: string): any {
  return new Webhook(secret).verify(body, headers);
}

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;

/** A customer's server, on loopback. Set `answer` to steer it. */
export async function startReceiver(answer: Behaviour = 200, tls?: { key: string; cert: string }) {
  async function handle(request: IncomingMessage, response: ServerResponse) {
    receiver.maxOpen = Math.max(receiver.maxOpen, ++receiver.open);
    response.on('close', () => receiver.open--);
    const { answer } = receiver;
    const body = await text(request).catch(() => '');
    receiver.received.push({ path: request.url!, headers: request.headers as any, body });
    if (typeof answer === 'function') answer(response);
    else if (answer !== 'hang') response.writeHead(answer).end();
  }

  const server = (tls ? createTlsServer(tls) : createServer())
    .on('request', (request, response) => void handle(request, response))
    .on('connection', () => receiver.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;

  const receiver = {
    answer,
    port,
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${port}/`,
    received: [] as Received[],
    connections: 0,
    open: 0,
    maxOpen: 0,
    /** Waits for so many requests in all, and answers all that have come. */
    async got(count: number, timeout = 15_000): Promise<Received[]> {
      await expect
        .poll(() => receiver.received.length, { timeout, interval: 10 })
        .toBeGreaterThanOrEqual(count);
      return receiver.received;
    },
    close() {
      server.close().closeAllConnections();
    },
  };
  return receiver;
}
