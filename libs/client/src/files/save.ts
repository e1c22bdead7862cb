import type { Outgoing } from '../http/exchange.js';
import type { Transport } from '../http/transport.js';
import type { CallOptions } from '../options.js';
import { type Destination, saveTo } from './destination.js';
import { Download } from './download.js';

type FileRoute =
  | 'GET /v1/signing-requests/{id}/documents/{index}/content'
  | 'GET /v1/signing-requests/{id}/documents/{index}/original'
  | 'GET /v1/signing-requests/{id}/evidence'
  | 'GET /v1/signing-request-templates/{id}/documents/{index}/content'
  | 'GET /v1/verifications/{id}/report';

/**
 * Saves a file whose hash only its ETag tells. Such a file can only grow, as by a further signature,
 * so a second attempt goes on where the first broke off.
 */
export function save(
  transport: Transport,
  route: FileRoute,
  args: [string] | [string, string],
  to: Destination,
  call: CallOptions,
): Promise<void> {
  return transport.within(call, (deadline) =>
    saveTo(to, deadline.signal, async (write) => {
      const download = new Download(args[0], undefined, write);
      let sha256: string | undefined;
      const receive: Outgoing['receive'] = (chunks, { etag = '' }) => {
        sha256 = /[\da-f]{64}/.exec(etag)?.[0];
        return download.receive(chunks);
      };
      await transport.send(route, { args, receive }, deadline);
      await download.finish(sha256);
    }),
  );
}
