import { type Destination, saveTo } from './files/destination.js';
import { Download } from './files/download.js';
import type { Transport } from './http/transport.js';
import { type Resource, resourceOf } from './methods.js';
import type { CallOptions } from './options.js';
import { RESOURCES } from './resources.js';

export type AuditEvents = Resource<typeof RESOURCES.auditEvents> & {
  /** Streams the whole log to a path or a stream. `quillgate audit verify` checks it. */
  readonly export: (to: Destination, options?: CallOptions) => Promise<void>;
};

export function auditEventsOf(transport: Transport): AuditEvents {
  return {
    ...resourceOf(transport, RESOURCES.auditEvents),
    export: (to, call = {}) =>
      transport.within(call, (deadline) =>
        saveTo(to, deadline.signal, async (write) => {
          // The log only grows, so a second attempt goes on where the first broke off.
          const download = new Download('the audit log', undefined, write);
          const request = { args: [] as [], receive: download.receive };
          await transport.send('GET /v1/audit-events/export', request, deadline);
          // A broken chain is evidence, so it is saved too.
          await download.finishUnchecked();
        }),
      ),
  };
}
