import { DatabaseUnavailable } from '#database';

/**
 * For a statement that is repeated with the same blobs during an outage. `adopt_object` reports a
 * swept object as one, but no repeat can bring it back.
 */
export function giveUpIfSwept(error: unknown): never {
  const cause = error instanceof DatabaseUnavailable ? (error.cause as Error) : undefined;
  if (cause?.message !== 'object-swept') throw error;
  throw new Error('Content was deleted from the store, since its commit came too late.');
}
