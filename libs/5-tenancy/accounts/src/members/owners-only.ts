import type { MemberRole } from '#database';
import { Forbidden } from '#errors';
import type { Author } from '../caller.js';

/** `role` is one that a change gives, takes away, or hands out a way into. */
export function assertMayHandle(by: Author, role: MemberRole): void {
  if ('operatorFor' in by || by.member?.role === 'owner' || role !== 'owner') return;
  throw new Forbidden('role', "Only an owner gives the role owner, or changes an owner's access.");
}
