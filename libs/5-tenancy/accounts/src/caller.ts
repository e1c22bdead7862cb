import type { Rows, Tier } from '#database';
import type { Actor, KeyActor, MemberActor, RecipientActor, ServiceActor } from './actor.js';
import type { Limits } from './tiers.js';

/**
 * The service is left out: the audit log names the person that it acts for instead. What a
 * recipient does is in the request's own events.
 */
export type AuditedActor = Exclude<Actor, RecipientActor | ServiceActor>;

/** An actor who changes something, and the organization in which it does so. */
export interface Author<Who extends Actor = AuditedActor> {
  actor: Who;
  organization: { id: string };
  /** Absent for an actor who works on the organization as a whole. */
  workspace?: { id: string };
  /** Absent for an actor to whom no quota applies. */
  limits?: Limits;
}

/** The authenticated sender of a request, and the workspace in which it acts. */
export interface Caller extends Author {
  actor: KeyActor | Required<MemberActor>;
  organization: { id: string; name: string; tier: Tier };
  workspace: { id: string; name: string };
  limits: Limits;
  suspended: boolean;
  /** The organization demands one, so the member can do nothing but set it up. */
  lacksSecondFactor?: boolean;
}

export interface MemberCaller extends Caller {
  actor: Required<MemberActor>;
}

/** Whoever a request's rate limits count against. */
export interface LimitedCaller {
  actor: Caller['actor'] | RecipientActor;
  organization: { id: string };
  limits: Limits;
}

/** All that admitting a signature needs to know. It shows the actor's id as `apiKeyId`. */
export interface Submitter {
  actor: Caller['actor'] | (ServiceActor & { id: string });
  organization: { id: string };
  workspace: { id: string };
  limits: Record<`${'' | 'bulk-'}backlog${'' | '-age'}` | 'storage-bytes', number> &
    Pick<Limits, 'signatures-month'>;
}

/** All that a read needs to know of its caller. */
export interface Reader {
  workspace: { id: string };
}

export function asOperator(organizationId: string): Author {
  return { actor: { type: 'operator' }, organization: { id: organizationId } };
}

export function asService(organizationId: string): Author<ServiceActor> {
  return { actor: { type: 'service' }, organization: { id: organizationId } };
}

/** For a member who has no session yet. */
export function asMember({ id, email, name, role, organizationId }: Rows.Member): Author {
  return { actor: { type: 'member', id, email, name, role }, organization: { id: organizationId } };
}

export function seesEveryWorkspace({ actor }: Caller): boolean {
  return actor.type === 'member' || actor.role === 'admin';
}
