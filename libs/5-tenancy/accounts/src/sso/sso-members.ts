import { Injectable } from '@nestjs/common';
import { newId } from '#data';
import type { Rows, Transaction } from '#database';
import type { AuditVerb } from '../audit/actions.js';
import { AuditLog } from '../audit-log.js';
import { asMember } from '../caller.js';
import { assertRoomForOneMore } from '../members/headcount.js';
import type { Person } from './person.js';
import { SsoRefused } from './refusals.js';

type Setting = Rows.SsoSetting;

/**
 * Says which member a provider's person is. It reads the setting's organization alone, so a provider
 * that lies can reach no other. Lock the organization for all but `find`.
 */
@Injectable()
export class SsoMembers {
  constructor(private readonly audit: AuditLog) {}

  /** The member who is known by this subject, or else who has the address. It changes nothing. */
  async find(tx: Transaction, setting: Setting, person: Person): Promise<Rows.Member | null> {
    const known = await this.identityOf(tx, setting, person);
    if (known?.member) return known.member;
    const { organizationId, issuer, clientId } = setting;
    const namesake = await tx.member.findFirst({ where: { organizationId, email: person.email } });
    if (
      namesake &&
      (await tx.ssoIdentity.count({ where: { memberId: namesake.id, issuer, clientId } }))
    ) {
      throw new SsoRefused(
        'sso-other-account',
        `${person.email} belongs to a member who signs in with another account at the provider. An owner or admin can remove that member, and invite you.`,
      );
    }
    return namesake;
  }

  /** The member whom `find` gives, from now on known by this subject, or else a new one. */
  async admit(tx: Transaction, setting: Setting, person: Person): Promise<Rows.Member> {
    const member = await this.find(tx, setting, person);
    const known = await this.identityOf(tx, setting, person);
    if (!member) return this.join(tx, setting, person, { wasRemoved: known !== null });
    if (!known?.member) return this.link(tx, setting, person, member);
    await this.remember(tx, setting, person, member);
    return this.followAddress(tx, member, person);
  }

  /** For a member who has a session already, and tries the provider from it. */
  async confirm(
    tx: Transaction,
    setting: Setting,
    person: Person,
    member: Rows.Member,
  ): Promise<Rows.Member> {
    const known = await this.identityOf(tx, setting, person);
    const isSamePerson = known?.member
      ? known.memberId === member.id
      : person.email === member.email;
    if (!isSamePerson) {
      throw new SsoRefused(
        'sso-other-account',
        `The provider signed in ${person.email}, but here you are ${member.email}. Use your own account there.`,
      );
    }
    if (!known?.member) return this.link(tx, setting, person, member);
    await this.remember(tx, setting, person, member);
    return member;
  }

  private async join(
    tx: Transaction,
    setting: Setting,
    person: Person,
    { wasRemoved }: { wasRemoved: boolean },
  ): Promise<Rows.Member> {
    const { email, name } = person;
    const where = { organizationId: setting.organizationId, email };
    const invitation = await tx.link.findFirst({
      where: { ...where, kind: 'invitation', revokedBecause: null, expiresAt: { gt: new Date() } },
    });
    if (!invitation && (wasRemoved || (await tx.removedMember.count({ where })))) {
      throw new SsoRefused(
        'sso-removed',
        'You were removed from this organization. An owner or admin can invite you again.',
      );
    }
    await tx.link.deleteMany({ where });
    await assertRoomForOneMore(tx, setting.organizationId);
    const role = invitation?.role ?? setting.defaultRole;
    const member = await tx.member.create({ data: { ...where, id: newId('mem'), name, role } });
    await this.remember(tx, setting, person, member);
    await this.record(tx, member, 'joined', { role, issuer: setting.issuer });
    return member;
  }

  private async link(
    tx: Transaction,
    setting: Setting,
    person: Person,
    member: Rows.Member,
  ): Promise<Rows.Member> {
    await tx.ssoIdentity.deleteMany({ where: { memberId: member.id } });
    await this.remember(tx, setting, person, member);
    await this.record(tx, member, 'sso_linked', { issuer: setting.issuer });
    return member;
  }

  /** A member with a password keeps their address, because the password's salt comes from it. */
  private async followAddress(
    tx: Transaction,
    member: Rows.Member,
    { email }: Person,
  ): Promise<Rows.Member> {
    if (member.email === email || member.passwordHash) return member;
    const { id, organizationId } = member;
    const where = { organizationId, email };
    if ((await tx.member.count({ where })) || (await tx.link.count({ where }))) return member;
    await tx.link.deleteMany({ where: { organizationId, email: member.email } });
    const renamed = await tx.member.update({ where: { id }, data: { email } });
    await this.record(tx, renamed, 'address_changed', { previousEmail: member.email });
    return renamed;
  }

  private identityOf(
    tx: Transaction,
    { organizationId, issuer }: Setting,
    { subject }: Person,
  ): Promise<(Rows.SsoIdentity & { member: Rows.Member | null }) | null> {
    const where = { organizationId, issuer, subject };
    return tx.ssoIdentity.findFirst({ where, include: { member: true } });
  }

  private async remember(
    tx: Transaction,
    { organizationId, issuer, clientId }: Setting,
    { subject, email }: Person,
    { id: memberId }: Rows.Member,
  ): Promise<void> {
    const key = { organizationId, issuer, subject };
    const update = { clientId, email, memberId };
    const where = { organizationId_issuer_subject: key };
    await tx.ssoIdentity.upsert({ where, create: { ...key, ...update }, update });
  }

  private record(
    tx: Transaction,
    member: Rows.Member,
    verb: AuditVerb<'member'>,
    more: object,
  ): Promise<void> {
    const entry = { targetId: member.id, changes: { email: member.email, ...more } };
    return this.audit.record(tx, asMember(member), { action: `member.${verb}`, ...entry });
  }
}
