import { Injectable } from '@nestjs/common';
import { Database, type Rows, type Transaction } from '#database';
import { Forbidden, InvalidField, NotFound, WrongState } from '#errors';
import { Vault } from '#vault';
import { AccountChanges } from '../../account-changes.js';
import type { AuditVerb } from '../../audit/actions.js';
import { AuditLog } from '../../audit-log.js';
import { asOperator, type Author, type MemberCaller } from '../../caller.js';
import { Passwords } from '../passwords.js';
import { CodeCheck, NO_WRONG_CODES } from './code-check.js';
import { newRecoveryCodes, stepOf } from './codes.js';

const NO_FACTOR = {
  secondFactorSince: null,
  encryptedTotpSecret: null,
  recoveryCodeHashes: [],
  ...NO_WRONG_CODES,
};

export interface SecondFactorState {
  since: Date | null;
  recoveryCodesLeft: number;
  isRequired: boolean;
  /** If not, changes ask for none. */
  hasPassword: boolean;
}

export interface Enrolment {
  password: string;
  secret: string;
  /** Proves that the app has the secret. */
  code: string;
}

type Self = Rows.Member & { organization: Rows.Organization };

/** Sets up, removes and demands second factors. A member confirms each change with their password. */
@Injectable()
export class SecondFactors {
  constructor(
    private readonly database: Database,
    private readonly changes: AccountChanges,
    private readonly passwords: Passwords,
    private readonly codes: CodeCheck,
    private readonly vault: Vault,
    private readonly audit: AuditLog,
  ) {}

  async stateOf(caller: MemberCaller): Promise<SecondFactorState> {
    const self = await selfOf(this.database.prisma, caller);
    return {
      since: self.secondFactorSince,
      recoveryCodesLeft: self.recoveryCodeHashes.length,
      isRequired: self.organization.requireSecondFactor,
      hasPassword: self.passwordHash !== null,
    };
  }

  /** Replaces any earlier factor, ends the member's other sessions, and returns recovery codes. */
  enable(caller: MemberCaller, { password, secret, code }: Enrolment): Promise<string[]> {
    return this.confirmed(caller, password, async (tx, self) => {
      if (secret === this.codes.secretOf(self)) throw new WrongState('This app is set up already.');
      const lastTotpStep = stepOf(code, secret);
      if (lastTotpStep === undefined) throw new InvalidField('code', 'is wrong');
      const { id } = self;
      const encryptedTotpSecret = this.vault.encrypt(Buffer.from(secret), id);
      const factor = { secondFactorSince: new Date(), encryptedTotpSecret, lastTotpStep };
      await tx.member.update({ where: { id }, data: { ...factor, ...NO_WRONG_CODES } });
      const others = { memberId: id, hash: { not: caller.actor.sessionHash } };
      await tx.session.deleteMany({ where: others });
      await this.record(tx, caller, 'second_factor_enabled', self);
      return this.issueRecoveryCodes(tx, id);
    });
  }

  replaceRecoveryCodes(caller: MemberCaller, password: string): Promise<string[]> {
    return this.confirmed(caller, password, async (tx, self) => {
      assertHasFactor(self);
      await this.record(tx, caller, 'recovery_codes_replaced', self);
      return this.issueRecoveryCodes(tx, self.id);
    });
  }

  disable(caller: MemberCaller, password: string): Promise<void> {
    return this.confirmed(caller, password, async (tx, self) => {
      assertHasFactor(self);
      if (self.organization.requireSecondFactor) {
        throw new WrongState('Your organization requires a second factor.');
      }
      await tx.member.update({ where: { id: self.id }, data: NO_FACTOR });
      await this.record(tx, caller, 'second_factor_disabled', self);
    });
  }

  /** No API key can do this, because an admin could then make a key and end the demand. */
  setRequired(caller: MemberCaller, password: string, requireSecondFactor: boolean): Promise<void> {
    assertOwner(caller);
    return this.confirmed(caller, password, async (tx, { organization }) => {
      if (organization.requireSecondFactor === requireSecondFactor) return;
      const changes = { requireSecondFactor };
      await tx.organization.update({ where: { id: organization.id }, data: changes });
      const entry = { targetId: organization.id, workspaceId: null, changes };
      await this.audit.record(tx, caller, { action: 'organization.changed', ...entry });
    });
  }

  /** Not for admins: they can issue reset links, and with both could enter anyone's account. */
  reset(caller: MemberCaller, password: string, id: string): Promise<void> {
    assertOwner(caller);
    if (id === caller.actor.id) throw new WrongState('Change your own under Second factor.');
    return this.confirmed(caller, password, async (tx, { organizationId }) => {
      const member = await tx.member.findFirst({ where: { id, organizationId } });
      if (!member) throw new NotFound('member');
      await this.remove(tx, caller, member);
    });
  }

  /** For the operator, when an owner has lost both the app and the recovery codes. */
  resetOwner(organizationId: string, email: string): Promise<void> {
    const by = asOperator(organizationId);
    return this.changes.run(by, async (tx) => {
      const owner = await tx.member.findFirst({ where: { organizationId, email, role: 'owner' } });
      if (!owner) throw new NotFound('owner');
      await this.remove(tx, by, owner);
    });
  }

  /** A session may be open on the lost phone, so all of them end. */
  private async remove(tx: Transaction, by: Author, member: Rows.Member): Promise<void> {
    assertHasFactor(member);
    await tx.member.update({ where: { id: member.id }, data: NO_FACTOR });
    await tx.session.deleteMany({ where: { memberId: member.id } });
    await this.record(tx, by, 'second_factor_reset', member);
  }

  private async confirmed<Result>(
    caller: MemberCaller,
    password: string,
    work: (tx: Transaction, self: Self) => Promise<Result>,
  ): Promise<Result> {
    const hash = await this.passwords.hash(caller.actor.email, password, caller.organization.id);
    const change = async (tx: Transaction): Promise<Result> => {
      const self = await selfOf(tx, caller);
      if (self.passwordHash !== null && self.passwordHash !== hash) {
        throw new InvalidField('password', 'is wrong');
      }
      return work(tx, self);
    };
    return this.changes.run(caller, change, 'urgent');
  }

  private async issueRecoveryCodes(tx: Transaction, id: string): Promise<string[]> {
    const codes = newRecoveryCodes();
    const recoveryCodeHashes = codes.map((code) => this.codes.hashOfRecoveryCode(id, code));
    await tx.member.update({ where: { id }, data: { recoveryCodeHashes } });
    return codes;
  }

  private record(
    tx: Transaction,
    by: Author,
    verb: AuditVerb<'member'>,
    member: Rows.Member,
  ): Promise<void> {
    const entry = { targetId: member.id, workspaceId: null, changes: { email: member.email } };
    return this.audit.record(tx, by, { action: `member.${verb}`, ...entry });
  }
}

async function selfOf(tx: Transaction, { actor }: MemberCaller): Promise<Self> {
  const self = await tx.member.findUnique({
    where: { id: actor.id },
    include: { organization: true },
  });
  if (!self) throw new NotFound('member');
  return self;
}

function assertOwner({ actor }: MemberCaller): void {
  if (actor.role !== 'owner') throw new Forbidden('role', 'This needs the role owner.');
}

function assertHasFactor({ email, secondFactorSince }: Rows.Member): void {
  if (!secondFactorSince) throw new WrongState(`${email} has no second factor.`);
}
