import type { Caller } from './caller.js';

/** The role `member` is read-only, and is shown nothing that gives access to another system. */
export function seesSecrets({ actor }: Caller): boolean {
  return actor.role !== 'member';
}

/** A path or a query often holds the receiver's own token. */
export function urlShownTo(caller: Caller, url: string): string {
  return seesSecrets(caller) ? url : `${new URL(url).origin}/…`;
}
