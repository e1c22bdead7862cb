import { Injectable } from '@nestjs/common';
import { Database, type Rows } from '#database';
import { CredentialRejected } from '#errors';
import { Log } from '#log';
import type { CertificateRevoked } from '#pki';
import { updateVersion } from './credential-updates.js';

/** A revocation that was found while a signature was being raised to its level. */
export class CredentialRevoked extends CredentialRejected {
  constructor(readonly revocation: CertificateRevoked) {
    super('revoked', revocation.message);
  }
}

/**
 * Marks credentials as revoked, and clears that mark. Credentials are identified by their chain,
 * because a revocation does not apply to the certificates of a renewal.
 */
@Injectable()
export class Revocations {
  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  /** Puts `credential.revoked` in the outbox, once however many workers find the revocation. */
  async stop(workspaceId: string, chain: Buffer[], revocation: CertificateRevoked): Promise<void> {
    const stopped = await this.database.query<{ id: string }>(
      `WITH stopped AS (
         UPDATE credentials
         SET revoked_at = $3, revoked_certificate = $4, status_changed_at = queue_now()
         WHERE workspace_id = $1 AND certificates = $2 AND revoked_at IS NULL
         RETURNING id
       )
       INSERT INTO events (workspace_id, type, subject_id)
       SELECT $1, 'credential.revoked', id FROM stopped RETURNING subject_id AS id`,
      [workspaceId, chain, revocation.revokedAt, revocation.certificate],
    );
    for (const { id } of stopped) this.log.warn({ credentialId: id }, 'credential revoked');
  }

  /**
   * For a response that may be cached, and so may report a certificate hold that has been lifted.
   */
  async stopUnlessLifted(
    workspaceId: string,
    chain: Buffer[],
    revocation: CertificateRevoked,
  ): Promise<void> {
    const inDoubt = await this.database.query(
      `UPDATE credentials SET next_check_at = queue_now()
       WHERE workspace_id = $1 AND certificates = $2 AND revoked_at IS NULL
         AND status_changed_at > $3
       RETURNING id`,
      [workspaceId, chain, revocation.revokedAt],
    );
    if (inDoubt.length === 0) await this.stop(workspaceId, chain, revocation);
  }

  /** The authority has lifted a hold. */
  async lift(
    credential: Pick<Rows.Credential, 'id' | 'version' | 'statusChangedAt'>,
  ): Promise<void> {
    const isLifted = await updateVersion(this.database, credential, {
      set: `revoked_at = NULL, revoked_certificate = NULL, status_changed_at = queue_now(),
        held_until = greatest(held_until, queue_now())`,
      // Do not clear a revocation that was found while this check was running.
      where: 'status_changed_at = $3',
      values: [credential.statusChangedAt],
    });
    if (isLifted) this.log.info({ credentialId: credential.id }, 'credential is good again');
  }
}
