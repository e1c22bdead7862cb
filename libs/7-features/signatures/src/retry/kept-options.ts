import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Lifecycle } from '#lifecycle';
import { EncryptedOptions } from '../admit/encrypted-options.js';
import type { Assignment, Kept } from '../schedule/claim.js';

export const RETRY_DAYS = 7;
const WIPE_STEP = 200;

/** Keeps an expired signature's options for its retry, and wipes them afterwards. */
@Injectable()
export class KeptOptions {
  constructor(
    private readonly database: Database,
    private readonly options: EncryptedOptions,
    private readonly lifecycle: Lifecycle,
  ) {}

  /** By id, the options that each of these signatures keeps if it expires now. */
  async of(ids: string[]): Promise<Record<string, Kept>> {
    const rows = await this.database.query<
      Pick<Assignment, 'id' | 'workspaceId' | 'encryptedOptions'>
    >(
      `SELECT id, workspace_id AS "workspaceId", encrypted_options AS "encryptedOptions"
       FROM signatures WHERE id = ANY ($1)`,
      [ids],
    );
    const seconds = RETRY_DAYS * 86_400;
    return Object.fromEntries(
      rows.map((row) => {
        const options = this.options.withoutPassword(row)?.toString('base64');
        return [row.id, { options, seconds }];
      }),
    );
  }

  async wipeOld(): Promise<void> {
    while (!this.lifecycle.draining.aborted) {
      const [row] = await this.database.query<{ wiped: number }>(
        'SELECT wipe_old_options($1) AS wiped',
        [WIPE_STEP],
      );
      if (row!.wiped < WIPE_STEP) return;
    }
  }
}
