import { createHash, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type Sql, type Transaction, write } from '#database';
import type { StoredRecipient } from './stored-request.js';

export function hashOfToken(token: string): string {
  return createHash('sha256').update(token).digest('base64url');
}

/** The tokens in recipients' links. Only their hashes are stored, so each link has a new one. */
@Injectable()
export class RecipientTokens {
  async issue(
    tx: Sql,
    { id, requestId }: StoredRecipient,
    { isConfirmed = false }: { isConfirmed?: boolean } = {},
  ): Promise<string> {
    const token = randomBytes(32).toString('base64url');
    await write(
      tx,
      `INSERT INTO recipient_tokens (hash, request_id, recipient_id, is_confirmed)
       VALUES ($1, $2, $3, $4)`,
      [hashOfToken(token), requestId, id, isConfirmed],
    );
    return token;
  }

  /** Its path and fragment. A fragment reaches no log and no `Referer`. */
  async newLink(tx: Sql, recipient: StoredRecipient): Promise<string> {
    return `/sign#${await this.issue(tx, recipient)}`;
  }

  async endAll(tx: Transaction, { id, requestId }: StoredRecipient): Promise<void> {
    await tx.recipientToken.updateMany({
      where: { requestId, recipientId: id },
      data: { isCorrected: true },
    });
  }
}
