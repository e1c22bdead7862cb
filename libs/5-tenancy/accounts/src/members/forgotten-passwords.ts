import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { AccountChanges } from '../account-changes.js';
import { asService } from '../caller.js';
import { requiresSso, TAKES_PASSWORDS } from '../sso/requirement.js';
import { Links } from './links.js';

/** A younger link is not replaced, so that strangers can neither flood a member nor void it. */
const QUIET_MS = 10 * 60_000;
const MAX_ORGANIZATIONS = 10;

/** Reset links that anyone may ask for. Only the subscribers of `Links` ever see them. */
@Injectable()
export class ForgottenPasswords {
  constructor(
    private readonly database: Database,
    private readonly changes: AccountChanges,
    private readonly links: Links,
  ) {}

  /** Issues a link in each organization that the address is a member of. */
  async issueLinks(email: string): Promise<void> {
    const members = await this.database.prisma.member.findMany({
      where: { email, organization: { deletedAt: null, suspended: false, ...TAKES_PASSWORDS } },
      orderBy: { lastSignInAt: { sort: 'desc', nulls: 'last' } },
      take: MAX_ORGANIZATIONS,
    });
    for (const { organizationId } of members) await this.issueLink(organizationId, email);
  }

  private issueLink(organizationId: string, email: string): Promise<void> {
    const where = { organizationId, email };
    return this.changes.run(asService(organizationId), async (tx) => {
      const member = await tx.member.findFirst({ where });
      const recent = { ...where, createdAt: { gt: new Date(Date.now() - QUIET_MS) } };
      if (!member || (await tx.link.count({ where: recent }))) return;
      if (await requiresSso(tx, organizationId)) return;
      await tx.link.deleteMany({ where });
      await this.links.create(tx, { ...where, kind: 'reset', role: member.role });
    });
  }
}
