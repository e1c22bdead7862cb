import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Seen {
  at: number;
  method: string;
  url: string;
  headers: IncomingMessage['headers'];
  /** Of the real answer, if it was passed on. */
  status?: number;
}

export interface Turn {
  /** From 0. */
  index: number;
  request: IncomingMessage;
  response: ServerResponse;
  answer: (status: number, headers?: object, body?: unknown) => void;
  /** Sends it to the real service. `change` makes the body to answer with; null drops the connection. */
  pass: (change?: (body: Buffer) => Buffer | null) => void;
}

/** A loopback proxy in front of `target` that each test steers, gone when that test ends. */
export async function steeredServer(target: string, steer = (turn: Turn): unknown => turn.pass()) {
  const seen: Seen[] = [];
  const server = createServer((incoming, response) => {
    const { method, url, headers } = incoming;
    const entry = { at: performance.now(), method, url, headers } as Seen;
    steer({
      index: seen.push(entry) - 1,
      request: incoming,
      response,
      answer: (status, own = {}, body = 'Not Quillgate') =>
        void response.writeHead(status, { ...own }).end(JSON.stringify(body)),
      pass: (change = (body) => body) => {
        const onward = request(target + url, { method, headers }, (real) => {
          entry.status = real.statusCode;
          void real.toArray().then((chunks) => {
            const body = change(Buffer.concat(chunks));
            if (body) response.writeHead(real.statusCode!, real.headers).end(body);
            else response.destroy();
          });
        });
        incoming.pipe(onward.on('error', () => response.destroy()));
      },
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen };
}
