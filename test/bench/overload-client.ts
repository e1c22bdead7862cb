import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiClient } from '../support/api-client.js';
import { samplePdf } from '../support/sample-pdfs.js';

/** One request, ready to be written again and again. */
export function signingRequest({ secret }: ApiClient, query = '') {
  const content = samplePdf({ size: 18_000 }).toString('base64');
  const body = JSON.stringify({ document: { content } });
  const head = [
    `POST /v1/signatures${query} HTTP/1.1`,
    'Host: localhost',
    `Authorization: Bearer ${secret}`,
    'Content-Type: application/json',
    `Content-Length: ${body.length}`,
  ];
  return Buffer.from(`${head.join('\r\n')}\r\n\r\n${body}`);
}

export interface Offer {
  connections: number;
  seconds: number;
  /** Without it, each connection sends again as soon as it has its answer. */
  perSecond?: number;
  /** Called once the connections are open. */
  onStart?: () => void;
}

/**
 * Counts answers by status. Bare sockets, since `fetch` costs more than a refusal does and shares
 * the cores with the service. Each answer is small enough to come as one chunk.
 */
export async function offer({ url }: ApiClient, requests: Buffer[], plan: Offer) {
  // One by one, each with an answer: a busy Node.js accepts one connection a turn.
  const sockets = [];
  while (sockets.length < plan.connections) {
    const socket = connect(Number(new URL(url).port), '127.0.0.1');
    sockets.push(socket);
    socket.write('GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n');
    await once(socket, 'data');
  }

  plan.onStart?.();
  const counts: Record<string, number> = {};
  const start = performance.now();
  const elapsed = () => (performance.now() - start) / 1000;
  const idle = [...sockets];
  let sent = 0;
  const sendDue = () => {
    const due = plan.perSecond ? elapsed() * plan.perSecond : Infinity;
    for (; elapsed() < plan.seconds && sent < due && idle.length > 0; sent++) {
      idle.pop()!.write(requests[sent % requests.length]!);
    }
  };
  for (const socket of sockets) {
    socket.on('data', (chunk) => {
      const status = /^HTTP\/1.1 (\d+)/.exec(chunk.toString('latin1', 0, 12))![1]!;
      counts[status] = (counts[status] ?? 0) + 1;
      idle.push(socket);
      if (!plan.perSecond) sendDue();
    });
  }
  while (elapsed() < plan.seconds || idle.length < sockets.length) {
    sendDue();
    await sleep(10);
  }
  for (const socket of sockets) socket.destroy();
  return { counts, sent, seconds: elapsed() };
}
