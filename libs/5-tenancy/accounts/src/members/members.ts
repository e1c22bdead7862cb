import { Injectable } from '@nestjs/common';
import {
  Database,
  mapPage,
  type MemberRole,
  type Page,
  type PageRequest,
  type Precondition,
  readPage,
  type Rows,
  type Transaction,
  versioned,
} from '#database';
import { NotFound, WrongState } from '#errors';
import { AccountChanges } from '../account-changes.js';
import type { AuditVerb } from '../audit/actions.js';
import { AuditLog } from '../audit-log.js';
import type { MemberCaller } from '../caller.js';
import { assertTakesPasswords } from '../sso/requirement.js';
import { type IssuedLink, Links } from './links.js';
import { assertMayHandle } from './owners-only.js';

const select = {
  id: true,
  email: true,
  name: true,
  role: true,
  createdAt: true,
  lastSignInAt: true,
  secondFactorSince: true,
} as const;

/** The roles for which each role can make links. */
const LINK_ROLES: Record<MemberRole, MemberRole[]> = {
  owner: ['owner', 'admin', 'member'],
  admin: ['admin', 'member'],
  member: [],
};

export type Member = Pick<Rows.Member, keyof typeof select>;

@Injectable()
export class Members {
  constructor(
    private readonly database: Database,
    private readonly changes: AccountChanges,
    private readonly links: Links,
    private readonly audit: AuditLog,
  ) {}

  async list({ organization }: MemberCaller, request: PageRequest): Promise<Page<Member>> {
    const page = await readPage(request, ({ where, order }) =>
      this.database.prisma.member.findMany({
        where: { ...where, organizationId: organization.id },
        select,
        ...order,
      }),
    );
    return mapPage(page, present);
  }

  async get(
    { organization }: MemberCaller,
    id: string,
    tx: Transaction = this.database.prisma,
  ): Promise<Member> {
    const member = await tx.member.findFirst({
      where: { id, organizationId: organization.id },
      select,
    });
    if (!member) throw new NotFound('member');
    return present(member);
  }

  changeRole(
    caller: MemberCaller,
    id: string,
    role: MemberRole,
    precondition: Precondition,
  ): Promise<Member> {
    return this.urgently(caller, id, async (tx, member) => {
      assertMayHandle(caller, role);
      precondition.check(member);
      if (role === member.role) return member;
      await this.keepAnOwner(tx, caller, member);
      // A link kept by an admin must not open the account of someone who has since become an owner.
      await this.links.revokeAround(tx, caller, member, 'role-changed', LINK_ROLES[role]);
      // Nor may a session from a provider that an admin chose.
      if (role === 'owner') await tx.session.deleteMany({ where: { memberId: id, method: 'sso' } });
      await this.record(tx, caller, 'changed', member, { role });
      return present(await tx.member.update({ where: { id }, data: { role }, select }));
    });
  }

  remove(caller: MemberCaller, id: string): Promise<void> {
    return this.urgently(caller, id, async (tx, member) => {
      await this.keepAnOwner(tx, caller, member);
      await this.links.revokeAround(tx, caller, member, 'removed');
      await this.record(tx, caller, 'removed', member);
      await tx.member.delete({ where: { id } });
      const data = { organizationId: caller.organization.id, email: member.email };
      await tx.removedMember.createMany({ data, skipDuplicates: true });
    });
  }

  issueResetLink(caller: MemberCaller, id: string): Promise<IssuedLink> {
    return this.urgently(caller, id, async (tx, { email, role }) => {
      await assertTakesPasswords(tx, caller.organization.id);
      // Otherwise a session left open would be enough to take over the account.
      if (id === caller.actor.id) {
        throw new WrongState('Change your own password by giving the current one.');
      }
      return this.links.issue(tx, caller, { kind: 'reset', email, role, memberId: id });
    });
  }

  private urgently<Result>(
    caller: MemberCaller,
    id: string,
    work: (tx: Transaction, member: Member) => Promise<Result>,
  ): Promise<Result> {
    const change = async (tx: Transaction): Promise<Result> => {
      const member = await this.get(caller, id, tx);
      assertMayHandle(caller, member.role);
      return work(tx, member);
    };
    return this.changes.run(caller, change, 'urgent');
  }

  private async keepAnOwner(
    tx: Transaction,
    { organization: { id: organizationId } }: MemberCaller,
    { role }: Member,
  ): Promise<void> {
    if (role === 'owner' && (await tx.member.count({ where: { organizationId, role } })) === 1) {
      throw new WrongState(
        'An organization keeps its last owner. Make someone else an owner first.',
      );
    }
  }

  private record(
    tx: Transaction,
    caller: MemberCaller,
    verb: AuditVerb<'member'>,
    { id: targetId, email }: Member,
    changes?: object,
  ): Promise<void> {
    const entry = { targetId, workspaceId: null, changes: { email, ...changes } };
    return this.audit.record(tx, caller, { action: `member.${verb}`, ...entry });
  }
}

function present(member: Member): Member {
  return versioned(member, ({ id, role }) => [id, role]);
}
