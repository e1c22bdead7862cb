import { type KeyRole, type Priority, type Rows, versioned } from '#database';

export type ApiKey = Omit<Rows.ApiKey, 'deletedAt'>;
export type IssuedApiKey = ApiKey & { secret: string };

export interface ApiKeyChanges {
  name?: string;
  role?: KeyRole;
  priority?: Priority;
  asyncDefault?: boolean;
  expiresSecondsDefault?: number | null;
}

export interface NewApiKey extends ApiKeyChanges {
  name: string;
  workspaceId?: string;
}

export function presentApiKey(row: Rows.ApiKey): ApiKey {
  const { oldSecretExpiresAt: until } = row;
  const key = {
    id: row.id,
    workspaceId: row.workspaceId,
    name: row.name,
    role: row.role,
    priority: row.priority,
    asyncDefault: row.asyncDefault,
    expiresSecondsDefault: row.expiresSecondsDefault,
    secretHint: row.secretHint,
    oldSecretExpiresAt: until && until > new Date() ? until : null,
    createdAt: row.createdAt,
  };
  return versioned(key, ({ oldSecretExpiresAt: _moves, ...state }) => state);
}
