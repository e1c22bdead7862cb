import type { Cancellation, Reminder, SigningRequest } from './api-types.js';
import type { Destination } from './files/destination.js';
import { save } from './files/save.js';
import type { Transport } from './http/transport.js';
import { methodOf, type Resource, resourceOf } from './methods.js';
import { type CallOptions, splitOptions } from './options.js';
import { RESOURCES } from './resources.js';

const PAUSE_MS = { least: 1000, most: 30_000 };

export interface WaitOptions extends CallOptions {
  /** Called with each state that is read, the last one too. What it throws ends the wait. */
  onProgress?: (request: SigningRequest) => void | Promise<void>;
}

export interface DocumentOptions extends CallOptions {
  /** An index in `documents`. Default: 0. */
  document?: number;
}

/** Streams a file to a path or a stream, and checks its SHA-256. */
type Save<Options> = (id: string, to: Destination, options?: Options) => Promise<void>;

export type SigningRequests = Resource<typeof RESOURCES.signingRequests> & {
  readonly cancel: (id: string, options?: Cancellation & CallOptions) => Promise<SigningRequest>;
  readonly remind: (id: string, options?: Reminder & CallOptions) => Promise<SigningRequest>;
  /**
   * The request once it has ended, in any way. People take days, so it has no deadline unless you
   * give one. A server should use a webhook instead.
   */
  readonly wait: (id: string, options?: WaitOptions) => Promise<SigningRequest>;
  /** Saves a document as it stands, or with `original` as it was given. */
  readonly download: Save<DocumentOptions & { original?: boolean }>;
  readonly downloadEvidence: Save<CallOptions>;
};

export type SigningRequestTemplates = Resource<typeof RESOURCES.signingRequestTemplates> & {
  readonly download: Save<DocumentOptions>;
};

export function signingRequestsOf(transport: Transport): SigningRequests {
  return {
    ...resourceOf(transport, RESOURCES.signingRequests),
    cancel(id, options) {
      const [call, body] = splitOptions<Cancellation>(options);
      return methodOf(transport, 'POST /v1/signing-requests/{id}/cancel')(id, body, call);
    },
    remind(id, options) {
      const [call, body] = splitOptions<Reminder>(options);
      return methodOf(transport, 'POST /v1/signing-requests/{id}/remind')(id, body, call);
    },
    wait: (id, options = {}) => wait(transport, id, options),
    download(id, to, { document = 0, original, ...call } = {}) {
      const route =
        `GET /v1/signing-requests/{id}/documents/{index}/${original ? 'original' : 'content'}` as const;
      return save(transport, route, [id, String(document)], to, call);
    },
    downloadEvidence: (id, to, call = {}) =>
      save(transport, 'GET /v1/signing-requests/{id}/evidence', [id], to, call),
  };
}

export function signingRequestTemplatesOf(transport: Transport): SigningRequestTemplates {
  const route = 'GET /v1/signing-request-templates/{id}/documents/{index}/content';
  return {
    ...resourceOf(transport, RESOURCES.signingRequestTemplates),
    download: (id, to, { document = 0, ...call } = {}) =>
      save(transport, route, [id, String(document)], to, call),
  };
}

/** Polls less often the longer nothing changes. */
function wait(
  transport: Transport,
  id: string,
  { onProgress, deadlineMs = Infinity, signal }: WaitOptions,
): Promise<SigningRequest> {
  return transport.within({ deadlineMs, signal }, async (deadline) => {
    for (let last = { states: '', at: 0 }; ;) {
      const { value } = await transport.send(
        'GET /v1/signing-requests/{id}',
        { args: [id] },
        deadline,
      );
      await onProgress?.(value);
      if (value.endedAt) return value;
      const states = value.recipients.map(({ status }) => status).join();
      if (states !== last.states) last = { states, at: performance.now() };
      const quietMs = performance.now() - last.at;
      await deadline.sleep(Math.min(PAUSE_MS.most, Math.max(PAUSE_MS.least, quietMs / 10)));
    }
  });
}
