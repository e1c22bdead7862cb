import { Injectable } from '@nestjs/common';
import { newId } from '#data';
import { Database, type LinkKind, type MemberRole, type Rows, type Transaction } from '#database';
import { InvalidField, QuillgateError } from '#errors';
import { AccountChanges } from '../account-changes.js';
import { AuditLog } from '../audit-log.js';
import { asMember, asService } from '../caller.js';
import { checkName } from '../check-name.js';
import { assertTakesPasswords } from '../sso/requirement.js';
import { Suspended } from '../suspended.js';
import { Links } from './links.js';
import { Passwords } from './passwords.js';
import { CodeCheck, CodeRequired } from './second-factor/code-check.js';
import { Sessions } from './sessions.js';
import { Tokens } from './tokens.js';

const SHOWN_KINDS = { invitation: 'invitation', reset: 'reset', signIn: 'sign-in' } as const;
const METHODS = { invitation: 'invitation', reset: 'reset-link', signIn: 'sign-in-link' } as const;
const ACTIONS = { invitation: 'member.joined', reset: 'member.password_reset' } as const;

export interface LinkPreview {
  kind: (typeof SHOWN_KINDS)[LinkKind];
  email: string;
  role: MemberRole;
  organization: { name: string };
}

export interface Acceptance {
  token: string;
  name?: string;
  password?: string;
  /** No link stands in for a member's second factor. */
  code?: string;
}

@Injectable()
export class LinkAcceptance {
  constructor(
    private readonly database: Database,
    private readonly changes: AccountChanges,
    private readonly passwords: Passwords,
    private readonly codes: CodeCheck,
    private readonly links: Links,
    private readonly sessions: Sessions,
    private readonly tokens: Tokens,
    private readonly audit: AuditLog,
  ) {}

  async inspect(token: string): Promise<LinkPreview> {
    const { kind, email, role, organization } = await this.find(this.database.prisma, token);
    return { kind: SHOWN_KINDS[kind], email, role, organization: { name: organization.name } };
  }

  /** Consumes the link, and returns the token of a new session. */
  async accept({ token, name, password, code }: Acceptance): Promise<string> {
    checkName(name);
    const { id, kind, email, role, organizationId } = await this.find(this.database.prisma, token);
    let passwordHash: string | undefined;
    if (kind !== 'signIn') {
      if (password === undefined) throw new InvalidField('password', 'is required');
      passwordHash = await this.passwords.hash(email, password, organizationId);
    }
    const known = await this.database.prisma.member.findFirst({ where: { organizationId, email } });
    if (known) await this.codes.pass(known, code);

    return this.changes.run(asService(organizationId), async (tx) => {
      // Check the link again, now that the organization is locked.
      await this.find(tx, token);
      await tx.link.delete({ where: { id } });
      const member = await tx.member.upsert({
        where: { organizationId_email: { organizationId, email } },
        create: {
          id: newId('mem'),
          organizationId,
          email,
          name: name ?? email,
          role,
          passwordHash,
        },
        update: { name, passwordHash },
      });
      if (member.secondFactorSince && !known?.secondFactorSince) throw new CodeRequired();
      if (kind !== 'signIn') {
        await tx.session.deleteMany({ where: { memberId: member.id } });
        // Whoever held one of those sessions may have made links with it.
        await this.links.revokeAround(tx, asMember(member), member, 'password-changed');
        const entry = { action: ACTIONS[kind], targetId: member.id, changes: { email, role } };
        await this.audit.record(tx, asMember(member), entry);
      }
      return this.sessions.start(tx, member, METHODS[kind]);
    });
  }

  private async find(
    tx: Transaction,
    token: string,
  ): Promise<Rows.Link & { organization: Rows.Organization }> {
    const hash = this.tokens.hashOf('link', token);
    const link =
      hash &&
      (await tx.link.findFirst({
        where: {
          hash,
          revokedBecause: null,
          expiresAt: { gt: new Date() },
          organization: { deletedAt: null },
        },
        include: { organization: true },
      }));
    if (!link) {
      const message =
        'This link was used, replaced or cut short, or has expired. Ask for a new one.';
      throw new QuillgateError('NOT_FOUND', message, { status: 410 });
    }
    if (link.organization.suspended) throw new Suspended();
    if (!link.byOperator) await assertTakesPasswords(tx, link.organizationId);
    return link;
  }
}
