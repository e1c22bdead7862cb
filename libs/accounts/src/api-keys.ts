import { Injectable } from '@nestjs/common';
import {
  Database,
  type KeyRole,
  newId,
  type Priority,
  type PrismaTransaction,
  type Rows,
} from '#platform';
import type { Caller } from './caller.js';
import { hashSecret, newSecret } from './key-secret.js';

export interface NewApiKey {
  name: string;
  role?: KeyRole;
  priority?: Priority;
  asyncDefault?: boolean;
  expiresSecondsDefault?: number;
}

export type ApiKey = Omit<Rows.ApiKey, 'secretHash'>;

@Injectable()
export class ApiKeys {
  constructor(private readonly database: Database) {}

  create(caller: Caller, key: NewApiKey): Promise<ApiKey & { secret: string }> {
    return this.issue(this.database.prisma, caller.workspace.id, key);
  }

  /** The secret is in the answer and nowhere else. */
  async issue(
    tx: PrismaTransaction,
    workspaceId: string,
    key: NewApiKey,
  ): Promise<ApiKey & { secret: string }> {
    const secret = newSecret();
    const created = await tx.apiKey.create({
      data: {
        ...key,
        id: newId('key'),
        workspaceId,
        role: key.role ?? 'integration',
        secretHash: hashSecret(secret),
      },
      omit: { secretHash: true },
    });
    return { ...created, secret };
  }
}
