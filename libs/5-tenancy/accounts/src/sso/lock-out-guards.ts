import type { Rows, Transaction } from '#database';
import { InvalidField, WrongState } from '#errors';
import type { Caller } from '../caller.js';
import { isInDomains } from './domains.js';

// These guard people in the dashboard. An API key is not locked out by any setting, so it can
// always undo its own.

type Setting = Pick<Rows.SsoSetting, 'issuer' | 'clientId' | 'domains' | 'required' | 'approved'>;

/** A member may require only a setting that is known to let an owner, and themselves, back in. */
export async function assertWayBackIn(
  tx: Transaction,
  { actor, organization }: Caller,
  { issuer, clientId, domains, required, approved }: Setting,
): Promise<void> {
  if (actor.type !== 'member' || !required) return;
  const proven = await tx.ssoIdentity.findMany({
    where: {
      organizationId: organization.id,
      issuer,
      clientId,
      member: { OR: [{ id: actor.id }, { role: 'owner' }] },
    },
    include: { member: { select: { role: true } } },
  });
  const own = proven.find(({ memberId }) => memberId === actor.id);
  const owners = proven.filter(({ member }) => member?.role === 'owner');
  if (!approved || !own || actor.signInMethod !== 'sso' || owners.length === 0) {
    throw new InvalidField(
      'required',
      'can be on only once you and an owner have signed in through this provider. Save without it, and test the sign-in first',
    );
  }
  if (
    !isInDomains(own.email, domains) ||
    !owners.some(({ email }) => isInDomains(email, domains))
  ) {
    throw new InvalidField('domains', "must include your own and an owner's, to keep you both in");
  }
}

export async function assertAnOwnerHasPassword(
  tx: Transaction,
  { actor, organization }: Caller,
): Promise<void> {
  if (actor.type !== 'member') return;
  const owners = { organizationId: organization.id, role: 'owner' } as const;
  if (await tx.member.count({ where: { ...owners, passwordHash: { not: null } } })) return;
  throw new WrongState(
    'No owner has a password, so none could sign in any more. Stop requiring single sign-on, and have an owner set a password by a reset link first.',
  );
}
