import type { ApiError } from './api-error.js';
import { newKey } from './new-key.js';

interface Attempt {
  content: string;
  key: string;
  /** While the call is under way. */
  answer?: Promise<unknown>;
}

/** For each target, the latest call that is under way or has failed. */
const attempts = new Map<string, Attempt>();
const fileKeys = new WeakMap<Blob, string>();

function keyOf(file: Blob): string {
  if (!fileKeys.has(file)) fileKeys.set(file, newKey());
  return fileKeys.get(file)!;
}

/** As for the service, a new one-time code does not make another call. */
function contentOf(request: unknown): string {
  return JSON.stringify(request ?? null, (_, value: unknown) => {
    if (value instanceof FormData) return [...value].filter(([name]) => name !== 'certificateOtp');
    return value instanceof Blob ? keyOf(value) : value;
  });
}

/**
 * Makes a POST safe to repeat. The same call shares the answer of one that is under way, and gets
 * the `Idempotency-Key` of one that failed, whose answer may only have been lost.
 */
export function postOnce<Result>(
  target: string,
  request: unknown,
  post: (idempotencyKey: string) => Promise<Result>,
): Promise<Result> {
  const content = contentOf(request);
  const earlier = attempts.get(target);
  const attempt = earlier?.content === content ? earlier : { content, key: newKey() };
  attempts.set(target, attempt);
  const forget = (): void => void (attempts.get(target) === attempt && attempts.delete(target));

  attempt.answer ??= post(attempt.key).then(
    (result) => {
      forget();
      return result;
    },
    (error: ApiError) => {
      attempt.answer = undefined;
      // This signature exists and has failed. Its key would only repeat the failure.
      if (error.report?.details?.signatureId) forget();
      throw error;
    },
  );
  return attempt.answer as Promise<Result>;
}
