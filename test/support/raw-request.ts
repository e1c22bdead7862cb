import { once } from 'node:events';
import { connect } from 'node:net';
import type { ApiClient } from './api-client.js';

export function headOf(client: ApiClient, line: string, headers: object = {}) {
  const all = {
    Host: 'localhost',
    Authorization: `Bearer ${client.secret}`,
    'Content-Type': 'application/json',
    ...headers,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  return `${line} HTTP/1.1\r\n${lines.join('')}\r\n`;
}

/** A request whose head has been sent. The test sends the body as it likes. */
export function begin(client: ApiClient, headers: object, line = 'POST /v1/documents') {
  const socket = connect(Number(new URL(client.url).port), '127.0.0.1');
  socket.on('error', () => undefined).write(headOf(client, line, headers));
  return {
    socket,
    send: (bytes: Buffer | string) =>
      new Promise<void>((resolve, reject) => {
        socket.write(bytes, (error) => (error ? reject(error) : resolve()));
      }),
    next: async () => {
      await once(socket, 'readable');
      return String(socket.read());
    },
  };
}
