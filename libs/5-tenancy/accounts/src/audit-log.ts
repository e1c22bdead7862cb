import { Injectable } from '@nestjs/common';
import { newId } from '#data';
import { Database, type Sql, type Transaction } from '#database';
import type { AuditAction } from './audit/actions.js';
import type { AuditedActor, Author } from './caller.js';

export const ACTOR_TYPES = ['apiKey', 'member', 'operator'] as const;

const SECRET_FIELD = /(secret|password|token|privateKey)$|^(pin|otp|certificateOtp)$/i;

/** An actor as an event stores and shows it. */
export interface RecordedActor {
  type: (typeof ACTOR_TYPES)[number];
  id: string | null;
  name: string;
}

export interface AuditEntry {
  action: AuditAction;
  targetId: string;
  /**
   * The new values. A field that is named like a secret is recorded without its value. Nothing that
   * erasure promises to remove may be here.
   */
  changes?: object;
  /** Default: the caller's. `null` is the organization as a whole. */
  workspaceId?: string | null;
}

/** An event as it is stored. */
export interface RecordedEvent extends Required<AuditEntry> {
  id: string;
  actor: RecordedActor;
  changes: Record<string, unknown>;
  createdAt: Date;
}

type NewEvent = Required<AuditEntry> & {
  id: string;
  organizationId: string;
  actor: object;
  createdAt: Date;
};

/** Records events. An event is never changed afterwards, since the chain has its hash. */
@Injectable()
export class AuditLog {
  constructor(private readonly database: Database) {}

  /** Takes the change's own transaction, so that neither is stored without the other. */
  async record(tx: Transaction, by: Author, entry: AuditEntry): Promise<void> {
    await tx.auditEvent.createMany({ data: eventBy(by, entry) });
  }

  /**
   * Runs a change and stores its events in one statement, so that no lock waits for this process.
   * The change must return a row with the `id` of each thing that it really changed.
   * @param each Stored for those targets alone.
   * @param ifAny Stored if anything changed.
   */
  recording(by: Author, each: AuditEntry[], ifAny: AuditEntry[] = []): Sql {
    const events = JSON.stringify([
      ...each.map((entry) => eventBy(by, entry)),
      ...ifAny.map((entry) => ({ ...eventBy(by, entry), ifAny: true })),
    ]);
    return {
      query: (change, values = []) =>
        this.database.query(withEvents(change, values.length + 1), [...values, events]),
    };
  }
}

function withEvents(change: string, parameter: number): string {
  return `
    WITH changed AS (${change}), recorded AS (
      INSERT INTO audit_events
        (id, organization_id, workspace_id, actor, action, target_id, changes, created_at)
      SELECT id, "organizationId", "workspaceId", actor, action, "targetId", changes, "createdAt"
      FROM jsonb_to_recordset($${parameter}) AS event (
        id text, "organizationId" text, "workspaceId" text, actor jsonb, action text,
        "targetId" text, changes jsonb, "createdAt" timestamptz, "ifAny" boolean
      )
      WHERE EXISTS (SELECT FROM changed WHERE "ifAny" OR changed.id = "targetId")
    )
    SELECT * FROM changed`;
}

function eventBy(by: Author, entry: AuditEntry): NewEvent {
  const { action, targetId, changes = {}, workspaceId = by.workspace?.id ?? null } = entry;
  return {
    id: newId('aud'),
    organizationId: by.organization.id,
    workspaceId,
    actor: recordOf(by.actor),
    action,
    targetId,
    changes: withoutSecrets(changes),
    createdAt: new Date(),
  };
}

function recordOf(actor: AuditedActor): RecordedActor {
  switch (actor.type) {
    case 'apiKey':
      return { type: 'apiKey', id: actor.id, name: actor.name };
    case 'member': {
      // With the email address, because one member could choose another's name.
      const { id, name, email } = actor;
      return { type: 'member', id, name: name === email ? email : `${name} (${email})` };
    }
    case 'operator':
      return { type: 'operator', id: null, name: 'Operator' };
  }
}

function withoutSecrets(changes: object): object {
  const text = JSON.stringify(changes, (name, value: unknown) =>
    value && SECRET_FIELD.test(name) ? '[hidden]' : value,
  );
  return JSON.parse(text) as object;
}
