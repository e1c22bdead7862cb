import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { createTestIdentity } from './openssl-pki.js';

/** Ends TLS in front of an API process. Like nginx by default, it replaces the `Host` header. */
export async function startHttpsProxy(target: () => string) {
  const { chainPem: cert, privateKeyPem: key } = await createTestIdentity({
    keyType: 'ec',
    keyUsage: 'digitalSignature',
    extensions: 'subjectAltName=IP:127.0.0.1',
  });
  const server = createServer({ cert, key }, (incoming, outgoing) => {
    const url = new URL(target() + incoming.url);
    const headers = { ...incoming.headers, host: url.host, 'x-forwarded-proto': 'https' };
    const forwarded = request(url, { method: incoming.method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
    );
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, close: () => server.close().closeAllConnections() };
}
