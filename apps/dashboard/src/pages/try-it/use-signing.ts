import type { Signature } from '#api-types';
import type { ApiError } from '../../api/api-error.js';
import { api } from '../../api/call.js';
import { useAction, useApi } from '../../api/hooks.js';
import type { Options } from './curl-line.js';

export interface Signing {
  kind: Signature['kind'];
  send: (upload: FormData) => void;
  reset: () => void;
  /** True until the signature has finished, including while it is polled after a 202. */
  isBusy: boolean;
  /** False once this input has a signature. To make another, the file must be chosen again. */
  canSend: boolean;
  signature: Signature | undefined;
  /** From the POST, or from the latest poll of the signature. */
  callError: ApiError | null;
  /** The failure's `details.reason`, whether it came from the POST or from polling. */
  reason: unknown;
}

/**
 * Sends a document and, after a 202, polls until the signature finishes.
 * @param options As the form has them now. An outcome of other options is not given.
 */
export function useSigning(
  options: Options,
  route: 'POST /v1/signatures' | 'POST /v1/signature-extensions' = 'POST /v1/signatures',
): Signing {
  const { documentPassword, certificateOtp, ...lasting } = options;
  const asked = JSON.stringify(lasting);
  const post = useAction(({ body }: { body: FormData; asked: string }) => api(route, { body }), {
    // Errors are shown beside the form.
    onError: () => undefined,
  });
  const isDeferred = post.data?.status === 'WAIT_SIGN';
  const followed = useApi(
    'GET /v1/signatures/{id}',
    { id: post.data?.id ?? '' },
    { enabled: isDeferred, refresh: ({ status }) => status === 'WAIT_SIGN' && 2000 },
  );
  const isCurrent = post.variables?.asked === asked;
  const latest = followed.data ?? post.data;
  const signature = isCurrent ? latest : undefined;
  return {
    kind: route === 'POST /v1/signatures' ? 'signature' : 'extension',
    send: (body) => post.mutate({ body, asked }),
    reset: post.reset,
    isBusy: post.isPending || (signature?.status === 'WAIT_SIGN' && !followed.error),
    canSend: !post.isPending && (signature?.status ?? 'ERROR') === 'ERROR',
    signature,
    callError: isCurrent ? (post.error ?? followed.error) : null,
    reason: (post.error?.report ?? latest?.error)?.details?.reason,
  };
}
