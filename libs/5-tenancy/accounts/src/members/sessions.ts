import { Injectable } from '@nestjs/common';
import { Database, type Rows, type Transaction } from '#database';
import { InvalidField, Unauthenticated, WrongState } from '#errors';
import { AccountChanges } from '../account-changes.js';
import type { SignInMethod } from '../actor.js';
import { AuditLog } from '../audit-log.js';
import { Authenticator } from '../authenticator.js';
import { asMember, type MemberCaller } from '../caller.js';
import { SsoRequired } from '../sso/refusals.js';
import { assertTakesPasswords } from '../sso/requirement.js';
import { Suspended } from '../suspended.js';
import { Links } from './links.js';
import { Passwords } from './passwords.js';
import { CodeCheck } from './second-factor/code-check.js';
import { Tokens } from './tokens.js';

export const SESSION_SECONDS = 12 * 3600;
const MAX_SESSIONS = 20;
const MAX_ORGANIZATIONS = 100;
const WRONG = 'The email address or the password is wrong.';

export interface SignIn {
  email: string;
  password: string;
  /** Chooses among the organizations where the address has this password. Default: the first joined. */
  organizationId?: string;
  /** From a member who has a second factor. */
  code?: string;
}

@Injectable()
export class Sessions {
  constructor(
    private readonly database: Database,
    private readonly changes: AccountChanges,
    private readonly authenticator: Authenticator,
    private readonly passwords: Passwords,
    private readonly codes: CodeCheck,
    private readonly links: Links,
    private readonly tokens: Tokens,
    private readonly audit: AuditLog,
  ) {}

  /** Returns the session's token. With `memberId`, the password is tried on that member alone. */
  async signIn(
    { email, password, organizationId, code }: SignIn,
    { client, memberId }: { client: string; memberId?: string },
  ): Promise<string> {
    const passwordHash = await this.passwords.hash(email, password, client);
    const members = await this.database.prisma.member.findMany({
      where: {
        id: memberId,
        email,
        passwordHash,
        organization: { id: organizationId, deletedAt: null },
      },
      orderBy: [{ organization: { suspended: 'asc' } }, { createdAt: 'asc' }],
      include: {
        organization: { select: { suspended: true, sso: { select: { required: true } } } },
      },
      take: MAX_ORGANIZATIONS,
    });
    // One organization's requirement must not keep the same password out of another.
    const member = members.find(({ organization }) => !organization.sso?.required);
    if (!member) {
      throw members[0] ? new SsoRequired(members[0].organizationId) : new Unauthenticated(WRONG);
    }
    if (member.organization.suspended) throw new Suspended();
    await this.codes.pass(member, code);
    return this.database.transaction((tx) => this.start(tx, member, 'password'));
  }

  /** Every sign-in method starts its session here. */
  async start(tx: Transaction, member: Rows.Member, method: SignInMethod): Promise<string> {
    const { id: memberId, passwordHash, secondFactorSince } = member;
    // Locks the member, so that no session starts on a password or factor that has been changed.
    const { count } = await tx.member.updateMany({
      where: { id: memberId, passwordHash, secondFactorSince },
      data: { lastSignInAt: new Date() },
    });
    if (count === 0) throw new Unauthenticated(WRONG);
    if (method === 'password') await assertTakesPasswords(tx, member.organizationId);
    const { token, hash } = this.tokens.make('session');
    const expiresAt = new Date(Date.now() + SESSION_SECONDS * 1000);
    await tx.session.create({ data: { hash, memberId, method, expiresAt } });
    await tx.query(
      `DELETE FROM sessions WHERE hash IN (
        SELECT hash FROM sessions WHERE member_id = $1
        ORDER BY expires_at DESC OFFSET $2)`,
      [memberId, MAX_SESSIONS],
    );
    const entry = { action: 'member.signed_in', targetId: memberId, changes: { method } } as const;
    await this.audit.record(tx, asMember(member), entry);
    return token;
  }

  async signOut(caller: MemberCaller): Promise<void> {
    const { actor: member, organization } = caller;
    await this.audit
      .recording(caller, [{ action: 'member.signed_out', targetId: member.id, workspaceId: null }])
      .query('DELETE FROM sessions WHERE hash = $1 RETURNING member_id AS id', [
        member.sessionHash,
      ]);
    this.authenticator.forget(organization.id);
  }

  /** Also ends the member's other sessions, and revokes unused links issued by or for them. */
  async changePassword(caller: MemberCaller, current: string, next: string): Promise<void> {
    const { id, email, sessionHash, signInMethod } = caller.actor;
    const organizationId = caller.organization.id;
    const currentHash = await this.passwords.hash(email, current, organizationId);
    const passwordHash = await this.passwords.hash(email, next, organizationId);
    const change = async (tx: Transaction): Promise<void> => {
      await assertTakesPasswords(tx, organizationId);
      // Otherwise a session would be enough to make a way in that the provider cannot close.
      if (
        signInMethod === 'sso' &&
        (await tx.member.count({ where: { id, passwordHash: null } }))
      ) {
        throw new WrongState('You sign in by single sign-on. To get a password, use a reset link.');
      }
      const { count } = await tx.member.updateMany({
        where: { id, OR: [{ passwordHash: currentHash }, { passwordHash: null }] },
        data: { passwordHash },
      });
      if (count === 0) throw new InvalidField('currentPassword', 'is wrong');
      await tx.session.deleteMany({ where: { memberId: id, hash: { not: sessionHash } } });
      await this.links.revokeAround(tx, caller, { id, email }, 'password-changed');
      const action = 'member.password_changed';
      await this.audit.record(tx, caller, { action, targetId: id, workspaceId: null });
    };
    await this.changes.run(caller, change, 'urgent');
  }
}
