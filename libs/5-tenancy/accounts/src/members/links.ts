import { Injectable } from '@nestjs/common';
import { newId } from '#data';
import {
  Database,
  type LinkKind,
  type MemberRole,
  type Page,
  type PageRequest,
  readPage,
  type Rows,
  type Transaction,
} from '#database';
import { NotFound, WrongState } from '#errors';
import { AccountChanges } from '../account-changes.js';
import { AuditLog } from '../audit-log.js';
import { asOperator, type Author, type MemberCaller } from '../caller.js';
import { assertCanSignIn } from '../sso/requirement.js';
import { assertRoomForOneMore } from './headcount.js';
import { assertMayHandle } from './owners-only.js';
import { Tokens } from './tokens.js';

const KINDS = {
  invitation: { hours: 7 * 24, action: 'invitation.created' },
  reset: { hours: 24, action: 'member.reset_link_issued' },
  signIn: { hours: 24, action: 'member.sign_in_link_issued' },
} as const;
const SANDBOX_OWNER = { email: 'owner@sandbox.invalid', role: 'owner' } as const;

const select = { id: true, email: true, role: true, createdAt: true, expiresAt: true } as const;

/** What happened to the member who made a link. */
export type Revocation = 'password-changed' | 'role-changed' | 'removed';

export type Invitation = Pick<Rows.Link, keyof typeof select>;
export type ListedInvitation = Invitation & { revokedBecause: Revocation | null };
/** The token is returned once, and is not stored. */
export type IssuedLink = Invitation & { kind: LinkKind; organizationId: string; token: string };

/** Runs in the transaction that issues the link. */
type Subscriber = (tx: Transaction, link: IssuedLink) => Promise<void>;

type NewLink = Invitee & {
  kind: LinkKind;
  organizationId: string;
  issuerId?: string;
  byOperator?: boolean;
};

/** The token goes in the URL's fragment, which reaches no log and no `Referer`. */
export function linkUrl(origin: string, token: string): string {
  return `${origin}/dashboard/join#${token}`;
}

interface Invitee {
  email: string;
  role: MemberRole;
}

/**
 * Issues invitation, reset and sign-in links. It never reads another organization, so it cannot
 * reveal who is a member there.
 */
@Injectable()
export class Links {
  private readonly subscribers: Subscriber[] = [];

  constructor(
    private readonly database: Database,
    private readonly changes: AccountChanges,
    private readonly tokens: Tokens,
    private readonly audit: AuditLog,
  ) {}

  subscribe(subscriber: Subscriber): void {
    this.subscribers.push(subscriber);
  }

  invite(caller: MemberCaller, { email, role }: Invitee): Promise<IssuedLink> {
    const organizationId = caller.organization.id;
    return this.changes.run(caller, async (tx) => {
      assertMayHandle(caller, role);
      if (await tx.member.count({ where: { organizationId, email } })) {
        throw new WrongState('Someone with this email address is a member already.');
      }
      await assertCanSignIn(tx, organizationId, email);
      await assertRoomForOneMore(tx, organizationId);
      return this.issue(tx, caller, { kind: 'invitation', email, role });
    });
  }

  async listInvitations(
    caller: MemberCaller,
    request: PageRequest,
  ): Promise<Page<ListedInvitation>> {
    const page = await readPage(request, ({ where, order }) =>
      this.database.prisma.link.findMany({
        where: { ...where, ...openInvitations(caller) },
        select: { ...select, revokedBecause: true },
        ...order,
      }),
    );
    return page as Page<ListedInvitation>;
  }

  withdrawInvitation(caller: MemberCaller, id: string): Promise<void> {
    return this.changes.run(caller, async (tx) => {
      const link = await tx.link.findFirst({ where: { id, ...openInvitations(caller) } });
      if (!link) throw new NotFound('invitation');
      assertMayHandle(caller, link.role);
      await tx.link.delete({ where: { id } });
      const entry = { targetId: id, workspaceId: null, changes: { email: link.email } };
      await this.audit.record(tx, caller, { action: 'invitation.deleted', ...entry });
    });
  }

  /**
   * Lets the operator give an owner access: a reset link if the owner exists, else an invitation.
   */
  forOwner(organizationId: string, email: string): Promise<IssuedLink> {
    const by = asOperator(organizationId);
    return this.changes.run(by, async (tx) => {
      const member = await tx.member.findFirst({ where: { organizationId, email } });
      if (member && member.role !== 'owner') {
        throw new WrongState('This email address belongs to a member who is not an owner.');
      }
      const kind = member ? 'reset' : 'invitation';
      return this.issue(tx, by, { kind, email, role: 'owner', memberId: member?.id });
    });
  }

  /**
   * For `quillgate dev`: a link that signs the sandbox owner in without a password. Creates that
   * owner if needed.
   */
  forSandbox(organizationId: string): Promise<IssuedLink> {
    const by = asOperator(organizationId);
    return this.changes.run(by, async (tx) => {
      const { id: memberId } = await tx.member.upsert({
        where: { organizationId_email: { organizationId, email: SANDBOX_OWNER.email } },
        create: { ...SANDBOX_OWNER, id: newId('mem'), organizationId, name: 'Sandbox owner' },
        update: SANDBOX_OWNER,
      });
      return this.issue(tx, by, { ...SANDBOX_OWNER, kind: 'signIn', memberId });
    });
  }

  /**
   * Ends the link for a member, and those made by them except for the roles in `keep`. Each of the
   * latter gets an audit event, and an invitation stays listed, so that someone can send it again.
   */
  async revokeAround(
    tx: Transaction,
    by: Author,
    member: { id: string; email: string },
    reason: Revocation,
    keep: MemberRole[] = [],
  ): Promise<void> {
    const organizationId = by.organization.id;
    await tx.link.deleteMany({ where: { organizationId, email: member.email } });
    const made = { organizationId, issuerId: member.id, role: { notIn: keep } };
    const revoked = await tx.link.updateManyAndReturn({
      where: { ...made, revokedBecause: null, expiresAt: { gt: new Date() } },
      data: { revokedBecause: reason },
    });
    await tx.link.deleteMany({ where: { ...made, kind: { not: 'invitation' } } });
    for (const { id, kind, email } of revoked) {
      const action = kind === 'invitation' ? 'invitation.revoked' : 'member.reset_link_revoked';
      const target = await tx.member.findFirst({ where: { organizationId, email } });
      const entry = { targetId: target?.id ?? id, workspaceId: null, changes: { email, reason } };
      await this.audit.record(tx, by, { action, ...entry });
    }
  }

  /** Replaces the address's earlier link. */
  async issue(
    tx: Transaction,
    by: Author,
    { kind, email, role, memberId }: Invitee & { kind: LinkKind; memberId?: string },
  ): Promise<IssuedLink> {
    const organizationId = by.organization.id;
    await tx.link.deleteMany({ where: { organizationId, expiresAt: { lte: new Date() } } });
    const earlier = await tx.link.findFirst({ where: { organizationId, email } });
    if (earlier) {
      assertMayHandle(by, earlier.role);
      await tx.link.delete({ where: { id: earlier.id } });
    }

    const issuerId = by.actor.type === 'member' ? by.actor.id : undefined;
    const byOperator = by.actor.type === 'operator';
    const link = await this.create(tx, { organizationId, kind, email, role, issuerId, byOperator });
    const targetId = memberId ?? link.id;
    await this.audit.record(tx, by, {
      action: KINDS[kind].action,
      targetId,
      workspaceId: null,
      changes: { email, role },
    });
    return link;
  }

  /** With no check and no audit event. The address must have no link. */
  async create(tx: Transaction, fields: NewLink): Promise<IssuedLink> {
    const { kind, organizationId } = fields;
    const { token, hash } = this.tokens.make('link');
    const expiresAt = new Date(Date.now() + KINDS[kind].hours * 3600_000);
    const data = { ...fields, id: newId('inv'), hash, expiresAt };
    const link = { ...(await tx.link.create({ data, select })), kind, organizationId, token };
    for (const subscriber of this.subscribers) await subscriber(tx, link);
    return link;
  }
}

function openInvitations({ organization }: MemberCaller): Rows.Prisma.LinkWhereInput {
  return { organizationId: organization.id, kind: 'invitation', expiresAt: { gt: new Date() } };
}
