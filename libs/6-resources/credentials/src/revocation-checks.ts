import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Lifecycle } from '#lifecycle';
import { Log } from '#log';
import { askChainStatus, isGoodAfter } from '#pki';
import { Metrics } from '#telemetry';
import { CertificateSources } from './certificate-sources.js';
import { updateVersion } from './credential-updates.js';
import { Revocations } from './revocations.js';

const CHECK_EVERY_SECONDS = 15 * 60;
/** After a check that got no answer, or whose worker died. */
const RETRY_SECONDS = 5 * 60;
/** A worker's checks: so many open, so many of them one organization's, so many begun in a step. */
const MAX_OPEN = 512;
const MAX_OPEN_FOR_ONE = 8;
const STEP = 50;

interface Due {
  id: string;
  version: number;
  organizationId: string;
  workspaceId: string;
  chain: Buffer[];
  revokedCertificate: Buffer | null;
  statusChangedAt: Date;
}

/** Asks the authorities about stored certificates, since a signature at level B or T never does. */
@Injectable()
export class RevocationChecks {
  private readonly open = new Set<Due>();
  private readonly checks;

  constructor(
    private readonly database: Database,
    private readonly sources: CertificateSources,
    private readonly revocations: Revocations,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
    metrics: Metrics,
  ) {
    this.checks = metrics.counter(
      'quillgate_revocation_checks_total',
      "Background checks of credentials' certificates, by their result.",
      ['result'],
    );
    for (const result of ['good', 'revoked', 'unanswered']) this.checks.inc({ result }, 0);
  }

  /** One bounded step. It does not wait for the checks, so a slow responder delays no other. */
  async beginDue(): Promise<void> {
    if (this.lifecycle.draining.aborted) return;
    for (const due of await this.takeDue()) {
      this.open.add(due);
      const check = this.check(due).finally(() => this.open.delete(due));
      void this.lifecycle.inBackground('check-revocation', check);
    }
  }

  /** The organizations take turns. Moving the time forward gives each check to one worker. */
  private takeDue(): Promise<Due[]> {
    return this.database.query<Due>(
      `WITH due AS (
         SELECT c.id, c.next_check_at, w.organization_id,
           cardinality(array_positions($1::text[], w.organization_id))
             + row_number() OVER (PARTITION BY w.organization_id ORDER BY c.next_check_at) AS place
         FROM credentials c JOIN workspaces w ON w.id = c.workspace_id
         WHERE c.next_check_at <= (SELECT queue_now())
       ), taken AS (
         SELECT c.id, due.organization_id FROM credentials c JOIN due USING (id)
         WHERE place <= $2 AND c.next_check_at <= (SELECT queue_now())
         ORDER BY place, due.next_check_at LIMIT $3 FOR NO KEY UPDATE OF c SKIP LOCKED
       )
       UPDATE credentials c
       SET next_check_at =
         CASE WHEN not_after > queue_now() THEN queue_now() + make_interval(secs => $4) END
       FROM taken WHERE c.id = taken.id
       RETURNING c.id, version, organization_id AS "organizationId", workspace_id AS "workspaceId",
         certificates AS chain, revoked_certificate AS "revokedCertificate",
         status_changed_at AS "statusChangedAt"`,
      [
        [...this.open].map(({ organizationId }) => organizationId),
        MAX_OPEN_FOR_ONE,
        Math.min(STEP, MAX_OPEN - this.open.size),
        RETRY_SECONDS,
      ],
    );
  }

  private async check(due: Due): Promise<void> {
    const { id, workspaceId, chain, revokedCertificate, statusChangedAt } = due;
    const status = await askChainStatus(chain, this.sources);
    const { revocation, unanswered } = status;
    this.checks.inc({ result: revocation ? 'revoked' : unanswered ? 'unanswered' : 'good' });

    if (revocation) await this.revocations.stop(workspaceId, chain, revocation);
    // An older answer, such as last night's CRL, may just not know of the revocation yet.
    else if (
      revokedCertificate &&
      (await isGoodAfter(status, revokedCertificate, statusChangedAt))
    ) {
      await this.revocations.lift(due);
    }
    if (unanswered && !revocation) {
      this.log.warn({ credentialId: id, cause: unanswered.message }, 'revocation check failed');
      return;
    }
    await updateVersion(this.database, due, {
      // Up to a tenth sooner, so that credentials that were added together drift apart.
      set: 'next_check_at = queue_now() + make_interval(secs => $3 * (1 - random() / 10))',
      where: 'next_check_at > queue_now()',
      values: [CHECK_EVERY_SECONDS],
    });
  }
}
