import { Injectable } from '@nestjs/common';
import { newId } from '#data';
import {
  Database,
  mapPage,
  type Page,
  type PageRequest,
  readPage,
  type Sql,
  type Transaction,
} from '#database';
import type { AuditedActor, Author, Caller } from './caller.js';

export const ACTOR_TYPES = ['apiKey', 'member', 'operator'] as const;

const SECRET_FIELD = /(secret|password|token|privateKey)$|^(pin|otp|certificateOtp)$/i;

/** An actor as an event stores and shows it. */
interface RecordedActor {
  type: (typeof ACTOR_TYPES)[number];
  id: string | null;
  name: string;
}

export interface AuditEntry {
  /** Such as `credential.created`. */
  action: string;
  targetId: string;
  /** The new values. A field that is named like a secret is recorded without its value. */
  changes?: object;
  /** Default: the caller's. `null` is the organization as a whole. */
  workspaceId?: string | null;
}

export interface AuditEvent extends Required<AuditEntry> {
  id: string;
  actor: RecordedActor;
  createdAt: Date;
}

type NewEvent = Omit<AuditEvent, 'actor'> & { organizationId: string; actor: object };

export interface AuditFilter extends PageRequest {
  action?: string;
  targetId?: string;
  workspaceId?: string;
}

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

  /** The whole organization's events. */
  async list(caller: Caller, filter: AuditFilter): Promise<Page<AuditEvent>> {
    const { action, targetId, workspaceId } = filter;
    const page = await readPage(filter, ({ where, order }) =>
      this.database.prisma.auditEvent.findMany({
        where: { ...where, organizationId: caller.organization.id, action, targetId, workspaceId },
        omit: { organizationId: true },
        ...order,
      }),
    );
    return mapPage(page, (row) => row as unknown as AuditEvent);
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
