import type { Destination } from './files/destination.js';
import { save } from './files/save.js';
import type { Transport } from './http/transport.js';
import { type Resource, resourceOf } from './methods.js';
import type { CallOptions } from './options.js';
import { RESOURCES } from './resources.js';

export type Verifications = Resource<typeof RESOURCES.verifications> & {
  /** Streams the PDF report to a path or a stream, and checks its SHA-256. */
  readonly downloadReport: (id: string, to: Destination, options?: CallOptions) => Promise<void>;
};

export function verificationsOf(transport: Transport): Verifications {
  return {
    ...resourceOf(transport, RESOURCES.verifications),
    downloadReport: (id, to, call = {}) =>
      save(transport, 'GET /v1/verifications/{id}/report', [id], to, call),
  };
}
