import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Database, type Rows, type Transaction } from '#database';
import { InvalidField, QuillgateError } from '#errors';
import { Vault } from '#vault';
import { AccountChanges } from '../account-changes.js';
import { AuditLog } from '../audit-log.js';
import { asMember, asService } from '../caller.js';
import { Passwords } from '../members/passwords.js';
import { CodeCheck } from '../members/second-factor/code-check.js';
import { Sessions } from '../members/sessions.js';
import { Suspended } from '../suspended.js';
import { isInDomains } from './domains.js';
import { type Person, personOf } from './person.js';
import { type Challenge, Providers } from './providers.js';
import { NeedsApproval, NotApproved, SsoExpired } from './refusals.js';
import { SsoMembers } from './sso-members.js';
import { SsoSettings, ssoUrls } from './sso-settings.js';

/** How long a person has at the provider. */
export const SSO_ATTEMPT_SECONDS = 15 * 60;
const CONTEXT = 'sso-attempt';

/** The browser keeps it, encrypted, so that a visitor's attempts store nothing here. */
interface Attempt extends Challenge {
  revision: string;
  expiresAt: number;
  /** The session from which a member tests the provider. */
  sessionHash?: string;
  /** Once the provider has answered. Its answer works once, and a code may still be asked for. */
  person?: Person;
}

/** What a person gives here, after the provider. */
export interface SsoProof {
  /** From an owner, to approve the provider. */
  password?: string;
  /** From a member who has a second factor. */
  code?: string;
}

type Setting = Rows.SsoSetting & { organization: Rows.Organization };

/**
 * A sign-in always names its organization. None is ever found by an address's domain, because any
 * organization can list any domain.
 */
@Injectable()
export class SsoSignIns {
  constructor(
    private readonly database: Database,
    private readonly changes: AccountChanges,
    private readonly settings: SsoSettings,
    private readonly providers: Providers,
    private readonly members: SsoMembers,
    private readonly sessions: Sessions,
    private readonly passwords: Passwords,
    private readonly codes: CodeCheck,
    private readonly vault: Vault,
    private readonly audit: AuditLog,
  ) {}

  /** What a person should see before they are sent away. */
  async describe(organizationId: string): Promise<{ organization: string; provider: string }> {
    const { organization, issuer } = await this.find(this.database.prisma, organizationId);
    return { organization: organization.name, provider: new URL(issuer).host };
  }

  /** Returns where to send the browser, and what it must bring back. */
  async begin(
    organizationId: string,
    origin: string,
    sessionHash?: string,
  ): Promise<{ url: string; attempt: string }> {
    const setting = await this.find(this.database.prisma, organizationId);
    const { redirectUri } = ssoUrls(origin, organizationId);
    const { url, challenge } = await this.providers.ask(
      this.settings.clientOf(setting),
      redirectUri,
    );
    const expiresAt = Date.now() + SSO_ATTEMPT_SECONDS * 1000;
    const attempt: Attempt = { ...challenge, revision: setting.revision, expiresAt, sessionHash };
    return { url, attempt: this.encrypt(attempt) };
  }

  /** Returns the attempt with its person. `query` is what the provider added to the address. */
  async hear(
    organizationId: string,
    origin: string,
    brought: { query: string; attempt: string },
  ): Promise<string> {
    const answer = new URL(ssoUrls(origin, organizationId).redirectUri);
    answer.search = brought.query;
    const attempt = this.open(brought.attempt);
    if (answer.searchParams.get('state') !== attempt.state) throw new SsoExpired();
    if (attempt.person) return brought.attempt;
    const setting = await this.settingOf(this.database.prisma, organizationId, attempt);
    const claims = await this.providers.claimsIn(this.settings.clientOf(setting), answer, attempt);
    return this.encrypt({ ...attempt, person: personOf(claims, setting) });
  }

  /** Takes what `hear` returned, and returns the token of a new session. */
  async finish(organizationId: string, heard: string, proof: SsoProof): Promise<string> {
    const attempt = this.open(heard) as Attempt & { person: Person };
    const { person, sessionHash } = attempt;
    // Before the transaction, whose rollback would forget a wrong code.
    const proven = sessionHash ? null : await this.prove(organizationId, attempt, person, proof);
    return this.changes.run(asService(organizationId), async (tx) => {
      const setting = await this.settingOf(tx, organizationId, attempt);
      if (!isInDomains(person.email, setting.domains)) throw new SsoExpired();
      const member = sessionHash
        ? await this.test(tx, setting, person, sessionHash)
        : await this.admit(tx, setting, person, proven);
      if (needsApproval(setting, member)) await this.approve(tx, setting, member);
      return this.sessions.start(tx, member, 'sso');
    });
  }

  /** Checks what the provider cannot vouch for. Returns the member, unless the person is new. */
  private async prove(
    organizationId: string,
    attempt: Attempt,
    person: Person,
    { password, code }: SsoProof,
  ): Promise<Rows.Member | null> {
    const setting = await this.settingOf(this.database.prisma, organizationId, attempt);
    const member = await this.members.find(this.database.prisma, setting, person);
    if (!member) return null;
    if (needsApproval(setting, member)) {
      if (!member.passwordHash) throw new NotApproved();
      if (!password) throw new NeedsApproval(setting.issuer);
      const hash = await this.passwords.hash(member.email, password, organizationId);
      if (hash !== member.passwordHash) throw new InvalidField('password', 'is wrong');
    }
    await this.codes.pass(member, code);
    return member;
  }

  private async admit(
    tx: Transaction,
    setting: Setting,
    person: Person,
    proven: Rows.Member | null,
  ): Promise<Rows.Member> {
    const member = await this.members.admit(tx, setting, person);
    if (!proven && needsApproval(setting, member)) throw new NotApproved();
    const isAsProven = proven
      ? isDeepStrictEqual(guardsOf(proven), guardsOf(member))
      : !member.secondFactorSince;
    if (!isAsProven) throw new SsoExpired();
    return member;
  }

  /** The member's own session stands in for their password and code. */
  private async test(
    tx: Transaction,
    setting: Setting,
    person: Person,
    hash: string,
  ): Promise<Rows.Member> {
    const { organizationId } = setting;
    const tester = await tx.member.findFirst({
      where: { organizationId, sessions: { some: { hash, expiresAt: { gt: new Date() } } } },
    });
    if (!tester) throw new SsoExpired();
    const member = await this.members.confirm(tx, setting, person, tester);
    await tx.session.deleteMany({ where: { hash } });
    return member;
  }

  private async approve(tx: Transaction, setting: Setting, owner: Rows.Member): Promise<void> {
    const { organizationId, issuer, clientId } = setting;
    await tx.ssoSetting.update({ where: { organizationId }, data: { approved: true } });
    const entry = { targetId: organizationId, changes: { issuer, clientId } };
    await this.audit.record(tx, asMember(owner), { action: 'sso.approved', ...entry });
  }

  private encrypt(attempt: Attempt): string {
    return this.vault.encryptJson(attempt, CONTEXT).toString('base64url');
  }

  private open(text: string): Attempt {
    let attempt: Attempt;
    try {
      attempt = this.vault.decryptJson(Buffer.from(text, 'base64url'), CONTEXT) as Attempt;
    } catch {
      throw new SsoExpired();
    }
    if (attempt.expiresAt < Date.now()) throw new SsoExpired();
    return attempt;
  }

  /** No two settings have one revision, so this also refuses another organization's attempt. */
  private async settingOf(tx: Transaction, id: string, { revision }: Attempt): Promise<Setting> {
    const setting = await this.find(tx, id);
    if (setting.revision !== revision) throw new SsoExpired();
    return setting;
  }

  private async find(tx: Transaction, organizationId: string): Promise<Setting> {
    const setting = await tx.ssoSetting.findFirst({
      where: { organizationId, organization: { deletedAt: null } },
      include: { organization: true },
    });
    if (!setting) {
      throw new QuillgateError('NOT_FOUND', 'No organization with this id has single sign-on.');
    }
    if (setting.organization.suspended) throw new Suspended();
    return setting;
  }
}

/** An admin can name a provider that says anything, so its word alone signs in no owner. */
function needsApproval({ approved }: Setting, { role }: Rows.Member): boolean {
  return role === 'owner' && !approved;
}

/** If one of these has changed since the proof, another proof may be due. */
function guardsOf({ id, role, passwordHash, secondFactorSince }: Rows.Member): unknown[] {
  return [id, role, passwordHash, secondFactorSince];
}
