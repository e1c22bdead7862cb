import type { Signature } from '#api-types';
import type { ApiError } from '../../api/api-error.js';
import { api } from '../../api/call.js';
import { useAction, useApi } from '../../api/hooks.js';

export interface Signing {
  send: (upload: FormData) => void;
  reset: () => void;
  /** Until it has ended, also after a 202. */
  isBusy: boolean;
  signature: Signature | undefined;
  /** Of the POST, or of the latest look at the signature. */
  callError: ApiError | null;
  /** The `details.reason` of its failure, however that was learnt. */
  reason: unknown;
}

/** Sends a document, and follows a 202 up until the signature ends. */
export function useSigning(): Signing {
  const post = useAction((body: FormData) => api('POST /v1/signatures', { body }), {
    // Shown beside the form.
    onError: () => undefined,
  });
  const isDeferred = post.data?.status === 'WAIT_SIGN';
  const followed = useApi(
    'GET /v1/signatures/{id}',
    { id: post.data?.id ?? '' },
    { enabled: isDeferred, refresh: ({ status }) => status === 'WAIT_SIGN' && 2000 },
  );
  const signature = followed.data ?? post.data;
  return {
    send: post.mutate,
    reset: post.reset,
    isBusy: post.isPending || (signature?.status === 'WAIT_SIGN' && !followed.error),
    signature,
    callError: post.error ?? followed.error,
    reason: (post.error?.report ?? signature?.error)?.details?.reason,
  };
}
