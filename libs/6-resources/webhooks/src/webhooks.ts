import { Injectable } from '@nestjs/common';
import {
  AccountChanges,
  AuditLog,
  type AuditVerb,
  type Caller,
  differences,
  newSigningSecret,
} from '#accounts';
import { newId } from '#data';
import {
  Database,
  mapPage,
  type Page,
  type PageRequest,
  type Precondition,
  readPage,
  type Rows,
  type Transaction,
} from '#database';
import { NotFound, WrongState } from '#errors';
import { EVENT_TYPES } from '#events';
import { Outbound } from '#outbound';
import { Vault } from '#vault';
import { rotated, type Secrets } from './webhook-secrets.js';
import {
  MAX_WEBHOOKS,
  presentWebhook,
  type Webhook,
  type WebhookSettings,
  type WebhookWithSecret,
} from './webhook.js';

export type WebhookInput = Partial<WebhookSettings> & { url: string };

/** A workspace's subscriptions. */
@Injectable()
export class Webhooks {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly outbound: Outbound,
    private readonly changes: AccountChanges,
    private readonly audit: AuditLog,
  ) {}

  create(caller: Caller, input: WebhookInput): Promise<WebhookWithSecret> {
    const { url, events, enabled } = withDefaults(input);
    const [id, workspaceId, secret] = [newId('wh'), caller.workspace.id, newSigningSecret()];
    const data = {
      id,
      workspaceId,
      url: this.outbound.checkUrl('url', url),
      events,
      disabledReason: enabled ? null : 'manual',
      encryptedSecrets: this.vault.encryptJson([{ secret }] satisfies Secrets, id),
    };
    return this.changes.inWorkspace(caller, workspaceId, async (tx) => {
      if ((await tx.webhook.count({ where: { workspaceId } })) >= MAX_WEBHOOKS) {
        throw new WrongState(`A workspace has at most ${MAX_WEBHOOKS} webhooks. Delete one first.`);
      }
      // It gets the events that happen from now on, so its time comes from their clock.
      const [{ now }] = (await tx.query('SELECT now()::timestamptz(3) AS now')) as [{ now: Date }];
      const row = await tx.webhook.create({ data: { ...data, createdAt: now } });
      await this.record(tx, caller, 'created', id, { url, events, enabled });
      return { ...presentWebhook(caller, row), secret };
    });
  }

  async get(caller: Caller, id: string): Promise<Webhook> {
    return presentWebhook(caller, await find(this.database.prisma, caller, id));
  }

  async list(caller: Caller, request: PageRequest): Promise<Page<Webhook>> {
    const page = await readPage(request, ({ where, order }) =>
      this.database.prisma.webhook.findMany({
        where: { ...where, workspaceId: caller.workspace.id },
        ...order,
      }),
    );
    return mapPage(page, (row) => presentWebhook(caller, row));
  }

  replace(
    caller: Caller,
    id: string,
    input: WebhookInput,
    precondition: Precondition,
  ): Promise<Webhook> {
    return this.change(caller, id, withDefaults(input), precondition);
  }

  change(
    caller: Caller,
    id: string,
    changes: Partial<WebhookSettings>,
    precondition: Precondition,
  ): Promise<Webhook> {
    const { events, enabled } = changes;
    const url = changes.url && this.outbound.checkUrl('url', changes.url);
    return this.changes.inWorkspace(caller, caller.workspace.id, async (tx) => {
      const current = presentWebhook(caller, await find(tx, caller, id));
      precondition.check(current);
      const isSwitched = enabled !== undefined && enabled !== current.enabled;
      const startsAfresh = (isSwitched && enabled) || (url !== undefined && url !== current.url);
      const row = await tx.webhook.update({
        where: { id },
        data: {
          url,
          events,
          ...(isSwitched && { disabledReason: enabled ? null : 'manual' }),
          ...(startsAfresh && { failingSince: null }),
        },
      });
      const changes = differences(current, { url, events, enabled });
      if (changes) await this.record(tx, caller, 'changed', id, changes);
      return presentWebhook(caller, row);
    });
  }

  rotateSecret(caller: Caller, id: string): Promise<WebhookWithSecret> {
    return this.changes.inWorkspace(caller, caller.workspace.id, async (tx) => {
      const old = this.vault.decryptJson(
        (await find(tx, caller, id)).encryptedSecrets,
        id,
      ) as Secrets;
      const [{ now }] = (await tx.query('SELECT queue_now() AS now')) as [{ now: Date }];
      const secret = newSigningSecret();
      const encryptedSecrets = this.vault.encryptJson(rotated(old, secret, now), id);
      const row = await tx.webhook.update({ where: { id }, data: { encryptedSecrets } });
      await this.record(tx, caller, 'secret_rotated', id);
      return { ...presentWebhook(caller, row), secret };
    });
  }

  remove(caller: Caller, id: string): Promise<void> {
    return this.changes.inWorkspace(caller, caller.workspace.id, async (tx) => {
      await find(tx, caller, id);
      await tx.webhook.delete({ where: { id } });
      await this.record(tx, caller, 'deleted', id);
    });
  }

  private record(
    tx: Transaction,
    caller: Caller,
    verb: AuditVerb<'webhook'>,
    targetId: string,
    { url, ...rest }: Partial<WebhookSettings> = {},
  ): Promise<void> {
    // A path or a query often holds the receiver's own token.
    const changes = { origin: url && new URL(url).origin, ...rest };
    return this.audit.record(tx, caller, { action: `webhook.${verb}`, targetId, changes });
  }
}

function withDefaults({ url, events, enabled }: WebhookInput): WebhookSettings {
  return { url, events: events ?? [...EVENT_TYPES], enabled: enabled ?? true };
}

async function find(tx: Transaction, caller: Caller, id: string): Promise<Rows.Webhook> {
  const row = await tx.webhook.findUnique({ where: { id, workspaceId: caller.workspace.id } });
  if (!row) throw new NotFound('webhook');
  return row;
}
