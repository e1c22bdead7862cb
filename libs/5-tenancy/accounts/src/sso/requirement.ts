import type { Rows, Transaction } from '#database';
import { InvalidField } from '#errors';
import { isInDomains } from './domains.js';
import { SsoRequired } from './refusals.js';

/** Matches the organizations in which a password still opens a session. */
export const TAKES_PASSWORDS = {
  OR: [{ sso: null }, { sso: { required: false } }],
} satisfies Rows.Prisma.OrganizationWhereInput;

export async function requiresSso(tx: Transaction, organizationId: string): Promise<boolean> {
  return (await tx.ssoSetting.count({ where: { organizationId, required: true } })) > 0;
}

export async function assertTakesPasswords(tx: Transaction, organizationId: string): Promise<void> {
  if (await requiresSso(tx, organizationId)) throw new SsoRequired(organizationId);
}

/** Refuses an invitation that nobody could accept. */
export async function assertCanSignIn(
  tx: Transaction,
  organizationId: string,
  email: string,
): Promise<void> {
  const setting = await tx.ssoSetting.findFirst({ where: { organizationId, required: true } });
  if (setting && !isInDomains(email, setting.domains)) {
    throw new InvalidField('email', 'must be in a domain of single sign-on, which is required');
  }
}

/** Ends every session and reset link that would get round the provider. */
export async function endPasswordAccess(tx: Transaction, organizationId: string): Promise<void> {
  // A password sign-in under way holds its member's lock, so its session is deleted too.
  await tx.query('SELECT FROM members WHERE organization_id = $1 FOR NO KEY UPDATE', [
    organizationId,
  ]);
  await tx.session.deleteMany({ where: { member: { organizationId }, method: { not: 'sso' } } });
  await tx.link.deleteMany({ where: { organizationId, kind: 'reset', byOperator: false } });
}
