import type { KeyRole, MemberRole, Priority } from '#database';

/** How a signature is queued and answered when its request does not say. */
export interface DeliveryDefaults {
  priority: Priority;
  asyncDefault: boolean;
  expiresSecondsDefault: number | null;
}

export interface KeyActor extends DeliveryDefaults {
  type: 'apiKey';
  id: string;
  name: string;
  role: KeyRole;
}

export type SignInMethod = 'password' | 'invitation' | 'reset-link' | 'sign-in-link' | 'sso';

export interface MemberActor {
  type: 'member';
  id: string;
  email: string;
  name: string;
  role: MemberRole;
  /** Absent while the member is still signing in. */
  sessionHash?: string;
  signInMethod?: SignInMethod;
}

/** Whoever runs the installation: the holder of the admin token, or the command line. */
export interface OperatorActor {
  type: 'operator';
}

/** The holder of a link to a signing request. */
export interface RecipientActor {
  type: 'recipient';
  /** Stands for the link, of which a recipient may have several. */
  id: string;
}

/** Quillgate itself: for someone who has not been identified yet, or for a signing request. */
export interface ServiceActor {
  type: 'service';
}

/** Who does something. */
export type Actor = KeyActor | MemberActor | OperatorActor | RecipientActor | ServiceActor;

const STANDARD_DELIVERY: DeliveryDefaults = {
  priority: 'interactive',
  asyncDefault: false,
  expiresSecondsDefault: null,
};

/** Only an API key has defaults of its own. */
export function deliveryDefaultsOf(actor: Actor): DeliveryDefaults {
  return actor.type === 'apiKey' ? actor : STANDARD_DELIVERY;
}

/** An admin key, or a member with the role `owner` or `admin`. */
export function isAdmin({ role }: KeyActor | MemberActor): boolean {
  return role === 'admin' || role === 'owner';
}
