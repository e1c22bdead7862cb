import { once } from 'node:events';
import { type AddressInfo, connect } from 'node:net';
import Fastify, { type FastifyReply } from 'fastify';
import { expect, it, onTestFinished } from 'vitest';
import { handleUnreadBodies } from '../../libs/3-infrastructure/http-server/src/unread-bodies.js';
import { RefusalCopies } from '../../apps/api/src/overload/refusal-copies.js';

const GET = 'GET / HTTP/1.1\r\nHost: a\r\n\r\n';
const POST = 'POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n';

/** One connection to a server that leaves its calls to the test. */
async function rig() {
  const fastify = Fastify({ forceCloseConnections: true });
  const { server } = fastify;
  handleUnreadBodies(server.removeAllListeners('request'));
  await fastify.listen({ host: '127.0.0.1', port: 0 });
  const socket = connect((server.address() as AddressInfo).port, '127.0.0.1');
  onTestFinished(async () => {
    socket.destroy();
    await fastify.close();
  });
  const reply = { server: fastify, getHeaders: () => ({ 'x-request-id': 'req_1' }) };
  const copies = new RefusalCopies(reply as unknown as FastifyReply, '"ü"');

  async function refuse(text: string) {
    socket.write(text);
    const [request, response] = await once(server, 'request');
    await new Promise(setImmediate);
    return copies.prepare([{ request, response }]);
  }
  async function answerTo(send: () => void) {
    send();
    return String(await once(socket, 'data'));
  }
  return { refuse, answerTo };
}

it('sends a copy as Node would, and without waiting for the next on its connection', async () => {
  const { refuse, answerTo } = await rig();
  const [corked, ordinary] = [await refuse(GET), await refuse(GET)];
  const linesOf = (answer: string) =>
    answer
      .toLowerCase()
      .replace(/(?<=date: ).*/, '')
      .split('\r\n');

  const first = linesOf(await answerTo(corked));
  expect(first).toEqual(linesOf(await answerTo(ordinary)));
  expect(first).toEqual(expect.arrayContaining(['x-request-id: req_1', 'content-length: 4']));
});

it.each([GET, `${POST}\r\n{}`])(
  'leaves a connection usable after any number of %j',
  async (call) => {
    const { refuse, answerTo } = await rig();
    // Enough for a few bytes left behind by each call to reach a socket's high-water mark.
    for (let count = 0; count < 3000; count++) {
      expect(await answerTo(await refuse(call))).toMatch(/^HTTP\/1.1 429 .*\r\n\r\n"ü"$/s);
    }
  },
);

it('ends the connection of a call that expected a 100, as Node does', async () => {
  const { refuse, answerTo } = await rig();
  const answer = await answerTo(await refuse(`${POST}Expect: 100-continue\r\n\r\n{}`));
  expect(answer).toMatch(/^HTTP\/1.1 429 .*\r\nConnection: close\r\n/s);
});
