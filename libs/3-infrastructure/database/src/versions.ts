import { createHash } from 'node:crypto';

const STATE = Symbol('the state that a version stands for');

/**
 * Marks what clients see of a resource with the state that edits can change. Fields that move by
 * themselves stay out of it, so that they fail no save. The mark survives a spread, and is not in
 * the JSON.
 * @param stateOf Gets the view as it is finally shown, so a hidden field cannot be guessed from the
 * version. For a write-only secret, return its ciphertext or a counter.
 */
export function versioned<View extends object>(view: View, stateOf: (view: View) => unknown): View {
  return Object.assign(view, { [STATE]: stateOf });
}

/** `undefined` for anything that `versioned` has not marked. */
export function versionOf(view: unknown): string | undefined {
  const stateOf = (view as { [STATE]?: (view: unknown) => unknown } | undefined)?.[STATE];
  if (!stateOf) return undefined;
  const state = JSON.stringify(stateOf(view), inKeyOrder);
  return createHash('sha256').update(state).digest('base64url').slice(0, 22);
}

/** What a caller demands of a resource's version before it is changed. */
export interface Precondition {
  /** Whether every version will do. */
  readonly isOpen: boolean;
  /** Throws `VersionChanged`. Call it under the lock that the write holds, on a `versioned` view. */
  check(current: object): void;
}

function inKeyOrder(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
