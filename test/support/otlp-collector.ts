import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

/** The length-delimited values of one field of a protobuf message. */
function field(message: Buffer, wanted: number) {
  const values: Buffer[] = [];
  let at = 0;
  const varint = (): number => {
    const byte = message[at++]!;
    return byte < 128 ? byte : byte - 128 + 128 * varint();
  };
  while (at < message.length) {
    const tag = varint();
    const type = tag & 7;
    const size = type === 1 ? 8 : type === 5 ? 4 : varint();
    if (type === 2 && tag >> 3 === wanted) values.push(message.subarray(at, at + size));
    if (type !== 0) at += size;
  }
  return values;
}

/** The field numbers are those of OTLP's trace.proto. */
function spansOf(request: Buffer) {
  return field(request, 1)
    .flatMap((resourceSpans) => field(resourceSpans, 2))
    .flatMap((scopeSpans) => field(scopeSpans, 2))
    .map((span) => ({
      traceId: field(span, 1)[0]!.toString('hex'),
      id: field(span, 2)[0]!.toString('hex'),
      parentId: field(span, 4)[0]?.toString('hex'),
      name: field(span, 5)[0]!.toString(),
    }));
}

/** An OpenTelemetry collector's OTLP/HTTP port, on loopback. */
export async function startCollector() {
  const bodies: Buffer[] = [];
  const server = createServer((request, response) => {
    void buffer(request).then((body) => {
      if (request.url === '/v1/traces') bodies.push(body);
      response.writeHead(200, { 'Content-Type': 'application/x-protobuf' }).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    spans: (traceId: string) => bodies.flatMap(spansOf).filter((span) => span.traceId === traceId),
    text: () => Buffer.concat(bodies).toString('latin1'),
    close: () => server.close().closeAllConnections(),
  };
}
