import type { MemberRole } from '#database';
import { Forbidden } from '#errors';
import type { Author } from '../caller.js';

/** `role` is the role that a change grants, removes, or issues a link for. */
export function assertMayHandle({ actor }: Author, role: MemberRole): void {
  if (actor.type === 'operator' || actor.role === 'owner' || role !== 'owner') return;
  throw new Forbidden('role', "Only an owner gives the role owner, or changes an owner's access.");
}
