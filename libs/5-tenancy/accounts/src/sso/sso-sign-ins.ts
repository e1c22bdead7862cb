import { Injectable } from '@nestjs/common';
import { Database, type Rows, type Transaction } from '#database';
import { QuillgateError } from '#errors';
import { Vault } from '#vault';
import { AccountChanges } from '../account-changes.js';
import { AuditLog } from '../audit-log.js';
import { asMember, asService } from '../caller.js';
import { Sessions } from '../members/sessions.js';
import { Suspended } from '../suspended.js';
import { type Person, personOf } from './person.js';
import { type Challenge, Providers } from './providers.js';
import { SsoExpired, SsoRefused } from './refusals.js';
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
    return { url, attempt: this.vault.encryptJson(attempt, CONTEXT).toString('base64url') };
  }

  /** Returns the token of a new session. `query` is what the provider added to the address. */
  async finish(
    organizationId: string,
    origin: string,
    brought: { query: string; attempt: string },
  ): Promise<string> {
    const answer = new URL(ssoUrls(origin, organizationId).redirectUri);
    answer.search = brought.query;
    const attempt = this.open(brought.attempt, answer);
    const client = this.settings.clientOf(
      await this.settingOf(this.database.prisma, organizationId, attempt),
    );
    const claims = await this.providers.claimsIn(client, answer, attempt);

    return this.changes.run(asService(organizationId), async (tx) => {
      const setting = await this.settingOf(tx, organizationId, attempt);
      const person = personOf(claims, setting);
      const member = attempt.sessionHash
        ? await this.test(tx, setting, person, attempt.sessionHash)
        : await this.admit(tx, setting, person);
      return this.sessions.start(tx, member, 'sso');
    });
  }

  /** An admin can name a provider that says anything, so it counts for less until it is approved. */
  private async admit(tx: Transaction, setting: Setting, person: Person): Promise<Rows.Member> {
    const member = await this.members.admit(tx, setting, person);
    if (member.role === 'owner' && !setting.approved) throw notApproved('signs in no owner');
    assertKeepsSecondFactor(setting);
    return member;
  }

  /** An owner who gets through from their own session has approved the provider. */
  private async test(
    tx: Transaction,
    setting: Setting,
    person: Person,
    hash: string,
  ): Promise<Rows.Member> {
    const { organizationId, issuer, clientId } = setting;
    const tester = await tx.member.findFirst({
      where: { organizationId, sessions: { some: { hash, expiresAt: { gt: new Date() } } } },
    });
    if (!tester) throw new SsoExpired();
    const member = await this.members.confirm(tx, setting, person, tester);
    await tx.session.deleteMany({ where: { hash } });
    if (member.role !== 'owner') {
      assertKeepsSecondFactor(setting);
    } else if (!setting.approved) {
      await tx.ssoSetting.update({ where: { organizationId }, data: { approved: true } });
      const entry = { targetId: organizationId, changes: { issuer, clientId } };
      await this.audit.record(tx, asMember(member), { action: 'sso.approved', ...entry });
    }
    return member;
  }

  private open(text: string, answer: URL): Attempt {
    let attempt: Attempt;
    try {
      attempt = this.vault.decryptJson(Buffer.from(text, 'base64url'), CONTEXT) as Attempt;
    } catch {
      throw new SsoExpired();
    }
    const isAnswered = answer.searchParams.get('state') === attempt.state;
    if (!isAnswered || attempt.expiresAt < Date.now()) throw new SsoExpired();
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

/** A provider stands in for the second factor, and only an owner may relax that demand. */
function assertKeepsSecondFactor({ approved, organization }: Setting): void {
  if (organization.requireSecondFactor && !approved) {
    throw notApproved('cannot stand in for the second factor');
  }
}

function notApproved(consequence: string): SsoRefused {
  return new SsoRefused(
    'sso-not-approved',
    `This provider ${consequence} until an owner approves it. To do so, an owner signs in with a password or with a link from the operator, and tests it under Single sign-on.`,
  );
}
