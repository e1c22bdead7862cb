import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database, type Precondition, type Rows, type Transaction, versioned } from '#database';
import { InvalidField, NotFound } from '#errors';
import { Vault } from '#vault';
import { AccountChanges } from '../account-changes.js';
import type { AuditVerb } from '../audit/actions.js';
import { AuditLog } from '../audit-log.js';
import type { Caller } from '../caller.js';
import { assertUnchanged, differences } from '../differences.js';
import { assertAnOwnerHasPassword, assertWayBackIn } from './lock-out-guards.js';
import { type Client, Providers } from './providers.js';
import { endPasswordAccess } from './requirement.js';

/** Never `owner`, since an admin can change the setting. */
export const SSO_ROLES = ['member', 'admin'] as const;

export interface Sso {
  issuer: string;
  clientId: string;
  domains: string[];
  defaultRole: (typeof SSO_ROLES)[number];
  required: boolean;
  approved: boolean;
  redirectUri: string;
  signInUrl: string;
}

export type SsoReplacement = Partial<Sso> &
  Pick<Sso, 'issuer' | 'clientId' | 'domains'> & { clientSecret?: string };

type Row = Rows.SsoSetting;

/**
 * Each organization has a redirect address of its own. With a shared one, a provider could pass
 * a person on to another organization's provider, and be sent the code that they bring back.
 */
export function ssoUrls(origin: string, id: string): Pick<Sso, 'redirectUri' | 'signInUrl'> {
  const signInUrl = `${origin}/dashboard/sso/${id}`;
  return { redirectUri: `${signInUrl}/callback`, signInUrl };
}

/** `origin` is the service's public address. */
@Injectable()
export class SsoSettings {
  constructor(
    private readonly database: Database,
    private readonly changes: AccountChanges,
    private readonly providers: Providers,
    private readonly vault: Vault,
    private readonly audit: AuditLog,
  ) {}

  async get(caller: Caller, origin: string): Promise<Sso> {
    const row = await this.find(this.database.prisma, caller);
    if (!row) throw new NotFound('single sign-on setting');
    return present(row, origin);
  }

  async replace(
    caller: Caller,
    given: SsoReplacement,
    origin: string,
    precondition: Precondition,
  ): Promise<Sso> {
    const { actor, organization } = caller;
    const stored = await this.find(this.database.prisma, caller);
    const input = { ...given, issuer: spellingOf(given.issuer, stored) };
    const { issuer, clientId, clientSecret, domains, ...rest } = input;
    const { defaultRole = 'member', required = false, ...readOnly } = rest;
    const setting = { issuer, clientId, domains, defaultRole, required };
    const urls = ssoUrls(origin, organization.id);
    await this.checkProvider(stored, input, urls);

    const change = async (tx: Transaction): Promise<Sso> => {
      const current = await this.find(tx, caller);
      precondition.check(current ? present(current, origin) : versioned({}, () => null));
      assertUnchanged({ ...urls, approved: current?.approved ?? false }, readOnly);
      const secret = this.secretFor(current, input);
      const before = current && { ...current, ...this.clientOf(current) };
      const same = isSameClient(current, input) ? current : undefined;
      const isOwnersChoice = actor.role === 'owner' && clientSecret !== undefined;
      const approved = isOwnersChoice || (same?.approved ?? false);
      const changes = differences(before ?? {}, { ...setting, approved, clientSecret });
      if (current && !changes) return present(current, origin);

      const next = {
        ...setting,
        organizationId: organization.id,
        approved,
        revision: same?.revision ?? randomUUID(),
        encryptedClientSecret:
          before?.clientSecret === secret
            ? before.encryptedClientSecret
            : this.vault.encrypt(Buffer.from(secret), organization.id),
      };
      // A new secret or role locks nobody out, and may be the repair that an owner link was for.
      const mayLockOut = !same || changes?.required || changes?.domains;
      if (mayLockOut) await assertWayBackIn(tx, caller, next);
      const where = { organizationId: organization.id };
      await tx.ssoSetting.upsert({ where, create: next, update: next });
      if (!same) await endProviderSessions(tx, caller);
      if (required && !current?.required) await endPasswordAccess(tx, organization.id);
      await this.record(tx, caller, current ? 'changed' : 'created', changes);
      return present(next, origin);
    };
    return this.changes.run(caller, change, 'urgent');
  }

  delete(caller: Caller): Promise<void> {
    const change = async (tx: Transaction): Promise<void> => {
      const current = await this.find(tx, caller);
      if (!current) throw new NotFound('single sign-on setting');
      await assertAnOwnerHasPassword(tx, caller);
      await tx.ssoSetting.delete({ where: { organizationId: current.organizationId } });
      await endProviderSessions(tx, caller);
      await this.record(tx, caller, 'deleted', { issuer: current.issuer });
    };
    return this.changes.run(caller, change, 'urgent');
  }

  clientOf({ issuer, clientId, encryptedClientSecret, organizationId }: Row): Client {
    const clientSecret = this.vault.decrypt(encryptedClientSecret, organizationId).toString();
    return { issuer, clientId, clientSecret };
  }

  /** Other changes call no provider, so `required` can be turned off while it is down. */
  private async checkProvider(
    current: Row | null,
    input: SsoReplacement,
    { redirectUri }: Pick<Sso, 'redirectUri'>,
  ): Promise<void> {
    const clientSecret = this.secretFor(current, input);
    const isKnown =
      current &&
      isSameClient(current, input) &&
      clientSecret === this.clientOf(current).clientSecret;
    if (isKnown && (current.required || !input.required)) return;
    await this.providers.check({ ...input, clientSecret }, redirectUri);
  }

  private secretFor(current: Row | null, { issuer, clientSecret }: SsoReplacement): string {
    if (clientSecret !== undefined) return clientSecret;
    if (!current) throw new InvalidField('clientSecret', 'is required');
    // Otherwise naming one's own server as the issuer would be a way to read the stored secret.
    if (current.issuer !== issuer) {
      throw new InvalidField('clientSecret', 'is required when the issuer changes');
    }
    return this.clientOf(current).clientSecret;
  }

  private find(tx: Transaction, { organization }: Caller): Promise<Row | null> {
    return tx.ssoSetting.findUnique({ where: { organizationId: organization.id } });
  }

  private record(
    tx: Transaction,
    by: Caller,
    verb: AuditVerb<'sso'>,
    changes?: object,
  ): Promise<void> {
    const entry = { targetId: by.organization.id, workspaceId: null, changes };
    return this.audit.record(tx, by, { action: `sso.${verb}`, ...entry });
  }
}

/** People are known by the issuer's text, so a slash after the host must not make it a new one. */
function spellingOf(issuer: string, stored: Row | null): string {
  return stored && new URL(stored.issuer).href === new URL(issuer).href ? stored.issuer : issuer;
}

function isSameClient(current: Row | null, { issuer, clientId }: SsoReplacement): boolean {
  return current?.issuer === issuer && current.clientId === clientId;
}

/** The caller's own session stays, so that they can correct a mistake. */
async function endProviderSessions(
  tx: Transaction,
  { actor, organization }: Caller,
): Promise<void> {
  const own = actor.type === 'member' ? actor.sessionHash : undefined;
  await tx.session.deleteMany({
    where: { method: 'sso', member: { organizationId: organization.id }, hash: { not: own } },
  });
}

function present(row: Row, origin: string): Sso {
  const { issuer, clientId, domains, required, approved } = row;
  const defaultRole = row.defaultRole as Sso['defaultRole'];
  const urls = ssoUrls(origin, row.organizationId);
  const editable = { issuer, clientId, domains, defaultRole, required };
  const secret = Buffer.from(row.encryptedClientSecret).toString('base64');
  return versioned({ ...editable, approved, ...urls }, () => [editable, secret]);
}
