import { connect, type Socket } from 'node:net';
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

export function readingRequest({ secret }: ApiClient) {
  return Buffer.from(
    `GET /v1/me HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${secret}\r\n\r\n`,
  );
}

export interface Offer {
  connections: number;
  seconds: number;
  /** Without it, each connection sends again as soon as it has its answer. */
  perSecond?: number;
  /** Called once the connections are open. */
  onStart?: () => void;
}

const STATUS_AT = 'HTTP/1.1 '.length;

/**
 * Counts answers by status. Bare sockets that read into one buffer, since `fetch` costs more than a
 * refusal does and shares the cores with the service. Each answer is small enough for one read.
 */
export async function offer({ url }: ApiClient, requests: Buffer[], plan: Offer) {
  const buffer = Buffer.alloc(2 ** 16);
  const sockets: Socket[] = [];
  let onAnswer: (socket: Socket) => void;
  // One by one, each with an answer: a busy Node.js accepts one connection a turn.
  while (sockets.length < plan.connections) {
    const onread = { buffer, callback: (): boolean => (onAnswer(socket), true) };
    const socket = connect({ port: Number(new URL(url).port), host: '127.0.0.1', onread });
    sockets.push(socket);
    socket.write('GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n');
    await new Promise((resolve) => (onAnswer = resolve));
  }

  plan.onStart?.();
  const counts: Record<string, number> = {};
  const start = performance.now();
  const elapsed = () => (performance.now() - start) / 1000;
  const idle = [...sockets];
  let sent = 0;
  const sendDue = () => {
    if (elapsed() >= plan.seconds) return;
    const due = plan.perSecond ? elapsed() * plan.perSecond : Infinity;
    for (; sent < due && idle.length > 0; sent++) {
      idle.pop()!.write(requests[sent % requests.length]!);
    }
  };
  onAnswer = (socket) => {
    const status = buffer.toString('latin1', STATUS_AT, STATUS_AT + 3);
    counts[status] = (counts[status] ?? 0) + 1;
    idle.push(socket);
    if (!plan.perSecond) sendDue();
  };
  while (elapsed() < plan.seconds || idle.length < sockets.length) {
    sendDue();
    await sleep(10);
  }
  for (const socket of sockets) socket.destroy();
  return { counts, sent, seconds: elapsed() };
}
