import type { OutgoingHttpHeaders } from 'node:http';
import type { Socket } from 'node:net';
import type { FastifyReply } from 'fastify';
import { freeBytes } from '#data';
import type { Call } from './flood.js';

/** Copies of one 429, which are written without the framework. */
export class RefusalCopies {
  private readonly headers: OutgoingHttpHeaders;
  private readonly bytes: Buffer;

  constructor(
    reply: FastifyReply,
    private readonly body: string,
  ) {
    const headers = { ...reply.getHeaders(), 'content-length': Buffer.byteLength(body) };
    this.headers = headers as OutgoingHttpHeaders;
    this.bytes = Buffer.from(headOf(reply, headers) + body);
  }

  /** Returns the function that sends the calls their copies. */
  prepare(calls: Call[]): () => void {
    const corked: Socket[] = [];
    const others: Call[] = [];
    for (const call of calls) {
      freeBytes(call.request.read() as Buffer | null);
      if (isPlain(call) && !this.headers.connection) corked.push(this.leaveInSocket(call));
      else others.push(call);
    }
    return () => {
      for (const socket of corked) socket.uncork();
      for (const { response } of others) response.writeHead(429, this.headers).end(this.body);
    };
  }

  /**
   * Lets go of Node's request and response at once. They would outlive the young heap, and
   * collecting them in the old one costs as much as all the rest of a refusal.
   */
  private leaveInSocket({ request: { socket }, response }: Call): Socket {
    socket.cork();
    socket.write(this.bytes);
    // Node then goes on to the connection's next request, whose answer follows these bytes.
    response.emit('finish');
    return socket;
  }
}

/** The call has arrived whole, is next on its connection, keeps that open, and expects a body. */
function isPlain({ request, response }: Call): boolean {
  // A second cork would hold back the earlier copy too.
  const isNext = response.socket?.writable === true && response.socket.writableCorked === 0;
  // Its `100 Continue` would count as unsent for ever, and Node would stop reading the connection.
  const isWhole = request.complete && request.headers.expect === undefined;
  return isWhole && isNext && response.shouldKeepAlive && request.method !== 'HEAD';
}

function headOf({ server: fastify }: FastifyReply, headers: object): string {
  const lines = Object.entries({
    ...headers,
    date: new Date().toUTCString(),
    connection: 'keep-alive',
    'keep-alive': `timeout=${fastify.server.keepAliveTimeout / 1000}`,
  }).map(([name, value]) => `${name}: ${value}\r\n`);
  return `HTTP/1.1 429 Too Many Requests\r\n${lines.join('')}\r\n`;
}
