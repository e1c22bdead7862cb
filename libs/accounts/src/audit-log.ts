import { Injectable } from '@nestjs/common';
import {
  Database,
  mapPage,
  newId,
  type Page,
  type PageRequest,
  type PrismaTransaction,
  readPage,
} from '#platform';
import { type Author, type Caller, organizationIdOf } from './caller.js';

export const ACTOR_TYPES = ['apiKey', 'operator'] as const;

const SECRET_FIELD = /(secret|password|token|privateKey)$|^(pin|otp|certificateOtp)$/i;

export interface Actor {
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
  actor: Actor;
  createdAt: Date;
}

export interface AuditFilter extends PageRequest {
  action?: string;
  targetId?: string;
  workspaceId?: string;
}

@Injectable()
export class AuditLog {
  constructor(private readonly database: Database) {}

  /** Takes the change's own transaction, so that neither is stored without the other. */
  async record(tx: PrismaTransaction, by: Author, entry: AuditEntry): Promise<void> {
    const ownWorkspaceId = 'operatorFor' in by ? null : by.workspace.id;
    const { action, targetId, changes = {}, workspaceId = ownWorkspaceId } = entry;
    await tx.auditEvent.createMany({
      data: {
        id: newId('aud'),
        organizationId: organizationIdOf(by),
        workspaceId,
        actor: { ...actorOf(by) },
        action,
        targetId,
        changes: withoutSecrets(changes),
      },
    });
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

function actorOf(by: Author): Actor {
  if ('operatorFor' in by) return { type: 'operator', id: null, name: 'Operator' };
  return { type: 'apiKey', id: by.apiKey.id, name: by.apiKey.name };
}

function withoutSecrets(changes: object): object {
  const text = JSON.stringify(changes, (name, value: unknown) =>
    value && SECRET_FIELD.test(name) ? '[hidden]' : value,
  );
  return JSON.parse(text) as object;
}
