import type { Routes } from './api-types.js';
import { type Destination, saveTo } from './files/destination.js';
import { Download } from './files/download.js';
import type { Transport } from './http/transport.js';
import { type Resource, resourceOf } from './methods.js';
import type { CallOptions } from './options.js';
import { RESOURCES } from './resources.js';

type Uploaded = Routes['GET /v1/documents/{id}']['answer'];

export type Documents = Resource<typeof RESOURCES.documents> & {
  /** Streams an upload to a file or a stream, and checks its SHA-256. */
  readonly download: (id: string, to: Destination, options?: CallOptions) => Promise<Uploaded>;
};

export function documentsOf(transport: Transport): Documents {
  return {
    ...resourceOf(transport, RESOURCES.documents),
    download: (id, to, options = {}) =>
      transport.within(options, (deadline) =>
        saveTo(to, deadline.signal, async (write) => {
          const { value } = await transport.send(
            'GET /v1/documents/{id}',
            { args: [id] },
            deadline,
          );
          const download = new Download(id, value.sha256, write);
          const { receive } = download;
          await transport.send('GET /v1/documents/{id}/content', { args: [id], receive }, deadline);
          await download.finish();
          return value;
        }),
      ),
  };
}
