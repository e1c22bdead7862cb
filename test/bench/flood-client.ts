// The noisy neighbours of `neighbours.ts`, in a process of their own at the lowest priority. Bodies
// are built once and written to bare sockets, so that the flood costs the service and not its sender.
import { once } from 'node:events';
import { connect } from 'node:net';
import { setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Flood {
  /** One for each organization. */
  secrets: string[];
  connectionsEach: number;
  /** Such as `POST /v1/signatures`. One for all organizations, or one for each. */
  lines: string[];
  body?: { type: string; bytes: Uint8Array };
  /** `repeat` sends again after each answer, and `stall` reads only the start of its answer. */
  manner: 'once' | 'repeat' | 'stall';
}

/** How many answers had each status. */
export type Statuses = Record<string, number>;

const AFTER_REFUSAL_MS = 1000;

setPriority(19);
process.on('disconnect', () => process.exit());
process.send!('ready');
const [{ port, flood }] = (await once(process, 'message')) as [{ port: number; flood: Flood }];
const { secrets, connectionsEach, lines, body, manner } = flood;
const statuses: Statuses = {};
const stalled = [];

async function call(secret: string, line: string) {
  const socket = connect(port, '127.0.0.1');
  const head = [`${line} HTTP/1.1`, 'Host: localhost', `Authorization: Bearer ${secret}`];
  if (body) head.push(`Content-Type: ${body.type}`, `Content-Length: ${body.bytes.length}`);
  socket.write(`${head.join('\r\n')}\r\n\r\n`);
  if (body) socket.write(body.bytes);
  const status = await new Promise<string>((resolve) => {
    socket.once('readable', () => resolve(String(socket.read(12) ?? 'HTTP/1.1 cut').slice(9)));
    socket.on('error', () => resolve('cut'));
  });
  if (manner === 'stall') stalled.push(socket);
  else socket.destroy();
  statuses[status] = (statuses[status] ?? 0) + 1;
  return status;
}

let isWanted = manner === 'repeat';
process.on('message', () => (isWanted = false));
process.send!('started');
await Promise.all(
  secrets.flatMap((secret, at) =>
    Array.from({ length: connectionsEach }, async () => {
      do {
        const status = await call(secret, lines[at % lines.length]!);
        if (isWanted && !status.startsWith('2')) await sleep(AFTER_REFUSAL_MS);
      } while (isWanted);
    }),
  ),
);
process.send!(statuses);
