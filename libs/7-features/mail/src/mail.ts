import { domainToASCII } from 'node:url';
import { Injectable } from '@nestjs/common';
import { Config } from '#config';
import { newId } from '#data';
import { Database, type Sql, write } from '#database';
import { QuillgateError } from '#errors';
import { Fingerprints, Vault } from '#vault';
import type { NewMail } from './new-mail.js';

/** How many mails can be asked for in an hour, with one `about`. */
const ON_DEMAND_PER_HOUR = 10;

/** The outbox. What a transaction adds to it is sent by a worker after the commit. */
@Injectable()
export class Mail {
  /** Only `quillgate dev` has an inbox. */
  readonly destination: 'server' | 'inbox' | null;
  readonly isAvailable: boolean;

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly fingerprints: Fingerprints,
    config: Config,
  ) {
    this.destination = config.mail ? (config.mail.server ? 'server' : 'inbox') : null;
    this.isAvailable = config.mail !== undefined;
  }

  /** Mail past the organization's limits is accepted, and waits. */
  async enqueue(tx: Sql, mail: NewMail): Promise<void> {
    const { organizationId, workspaceId, about, onDemand = false, expiresAt, ...content } = mail;
    if (onDemand && about) await this.checkDemand(tx, about);
    const id = newId('mail');
    await write(tx, 'SELECT add_mail($1, $2, $3, $4, $5, $6, $7, $8, $9)', [
      id,
      organizationId,
      workspaceId,
      about,
      this.mailboxOf(content.to.address),
      this.vault.encryptJson(content, id),
      content.attachments?.flatMap(({ blobIds }) => blobIds) ?? [],
      onDemand,
      expiresAt,
    ]);
  }

  /** Why the latest troubled mail about each has not gone out, as a sentence for the tenant. */
  async errorsAbout(abouts: string[], sql: Sql = this.database): Promise<Map<string, string>> {
    const rows = await sql.query<{ about: string; error: string }>(
      'SELECT about, error FROM mails WHERE about = ANY ($1) AND error IS NOT NULL ORDER BY id',
      [abouts],
    );
    return new Map(rows.map(({ about, error }) => [about, error]));
  }

  /** Deletes mail that has not gone out, and with it its errors. */
  async withdraw(tx: Sql, abouts: string[]): Promise<void> {
    await tx.query("DELETE FROM mails WHERE about = ANY ($1) AND status <> 'sent'", [abouts]);
  }

  /** Deletes sent mail too, which the inbox of `quillgate dev` would still show. */
  async erase(tx: Sql, abouts: string[]): Promise<void> {
    await tx.query('DELETE FROM mails WHERE about = ANY ($1)', [abouts]);
  }

  private async checkDemand(tx: Sql, about: string): Promise<void> {
    const [full] = await tx.query<{ retryAfter: number }>(
      `SELECT ceil(extract(epoch FROM created_at - queue_now()) + 3600)::integer AS "retryAfter"
       FROM mails WHERE about = $1 AND on_demand AND created_at > queue_now() - interval '1 hour'
       ORDER BY created_at DESC OFFSET $2 LIMIT 1`,
      [about, ON_DEMAND_PER_HOUR - 1],
    );
    if (!full) return;
    const { retryAfter } = full;
    const message = `Too many mails to this person. Please retry after ${retryAfter} seconds.`;
    const details = { violatedPolicies: ['mail-on-demand'] };
    throw new QuillgateError('RATE_LIMITED', message, { details, retryAfter });
  }

  /** Spellings that most providers deliver to one mailbox count as one: case, dots and `+tag`. */
  private mailboxOf(address: string): string {
    const [local = '', domain = ''] = address.normalize('NFKC').toLowerCase().split('@');
    const name = local.replace(/\+.*|\./g, '');
    return this.fingerprints.of('mailbox', name, domainToASCII(domain)).slice(0, 22);
  }
}
