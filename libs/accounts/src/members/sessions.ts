import { Injectable } from '@nestjs/common';
import { Database, InvalidField, type PrismaTransaction, Unauthenticated } from '#platform';
import { AccountChanges } from '../account-changes.js';
import { AuditLog } from '../audit-log.js';
import { Authenticator } from '../authenticator.js';
import type { MemberCaller } from '../caller.js';
import { Suspended } from '../suspended.js';
import { Passwords } from './passwords.js';
import { Tokens } from './tokens.js';

export const SESSION_SECONDS = 12 * 3600;
const MAX_SESSIONS = 20;
const WRONG = 'The email address or the password is wrong.';

export interface SignIn {
  email: string;
  password: string;
  /** Chooses among the organizations where the address has this password. Default: the first joined. */
  organizationId?: string;
}

@Injectable()
export class Sessions {
  constructor(
    private readonly database: Database,
    private readonly changes: AccountChanges,
    private readonly authenticator: Authenticator,
    private readonly passwords: Passwords,
    private readonly tokens: Tokens,
    private readonly audit: AuditLog,
  ) {}

  /** Answers the session's token. With `memberId`, the password is tried on that member alone. */
  async signIn(
    { email, password, organizationId }: SignIn,
    { client, memberId }: { client: string; memberId?: string },
  ): Promise<string> {
    const passwordHash = await this.passwords.hash(email, password, client);
    const member = await this.database.prisma.member.findFirst({
      where: {
        id: memberId,
        email,
        passwordHash,
        organization: { id: organizationId, deletedAt: null },
      },
      orderBy: [{ organization: { suspended: 'asc' } }, { createdAt: 'asc' }],
      include: { organization: { select: { suspended: true } } },
    });
    if (!member) throw new Unauthenticated(WRONG);
    if (member.organization.suspended) throw new Suspended();
    return this.database.prisma.$transaction((tx) => this.start(tx, member));
  }

  async start(
    tx: PrismaTransaction,
    { id: memberId, passwordHash }: { id: string; passwordHash: string | null },
  ): Promise<string> {
    // Locks the member, so that no session of the old password starts behind a change of it.
    const { count } = await tx.member.updateMany({
      where: { id: memberId, passwordHash },
      data: { lastSignInAt: new Date() },
    });
    if (count === 0) throw new Unauthenticated(WRONG);
    const { token, hash } = this.tokens.make('session');
    const expiresAt = new Date(Date.now() + SESSION_SECONDS * 1000);
    await tx.session.create({ data: { hash, memberId, expiresAt } });
    await tx.$executeRaw`
      DELETE FROM sessions WHERE hash IN (
        SELECT hash FROM sessions WHERE member_id = ${memberId}
        ORDER BY expires_at DESC OFFSET ${MAX_SESSIONS})`;
    return token;
  }

  async signOut({ member, organization }: MemberCaller): Promise<void> {
    await this.database.prisma.session.deleteMany({ where: { hash: member.sessionHash } });
    this.authenticator.forget(organization.id);
  }

  /** Ends the member's other sessions, and the links that are still out for them or from them. */
  async changePassword(caller: MemberCaller, current: string, next: string): Promise<void> {
    const { id, email, sessionHash } = caller.member;
    const organizationId = caller.organization.id;
    const currentHash = await this.passwords.hash(email, current, organizationId);
    const passwordHash = await this.passwords.hash(email, next, organizationId);
    const change = async (tx: PrismaTransaction): Promise<void> => {
      const { count } = await tx.member.updateMany({
        where: { id, OR: [{ passwordHash: currentHash }, { passwordHash: null }] },
        data: { passwordHash },
      });
      if (count === 0) throw new InvalidField('currentPassword', 'is wrong');
      await tx.session.deleteMany({ where: { memberId: id, hash: { not: sessionHash } } });
      await tx.link.deleteMany({ where: { organizationId, OR: [{ email }, { issuerId: id }] } });
      const action = 'member.password_changed';
      await this.audit.record(tx, caller, { action, targetId: id, workspaceId: null });
    };
    await this.changes.run(caller, change, 'urgent');
  }
}
