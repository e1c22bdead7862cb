import { Injectable } from '@nestjs/common';
import { CredentialRejected, Database, InvalidField, NotFound, type Rows } from '#platform';

type Columns =
  | 'id'
  | 'workspaceId'
  | 'signer'
  | 'version'
  | 'notAfter'
  | 'requiresOtp'
  | 'pinState'
  | 'setbacks';

/** What decides whether a credential can sign right now. Never cached. */
export interface Standing extends Pick<Rows.Credential, Columns> {
  isHeld: boolean;
  /** How long its provider has it wait. */
  heldSeconds: number | null;
  /** Set while too many rejected codes have it locked. */
  lockedUntil: Date | null;
}

@Injectable()
export class CredentialStandings {
  constructor(private readonly database: Database) {}

  /** Of the credential named, or else of the workspace's default. */
  async of(workspaceId: string, id: string | undefined): Promise<Standing> {
    const [standing] = await this.database.query<Standing>(
      `SELECT id, workspace_id AS "workspaceId", signer, version, not_after AS "notAfter",
         requires_otp AS "requiresOtp", pin_state AS "pinState", setbacks,
         (held_until > queue_now()) IS TRUE AS "isHeld",
         held_seconds(id) AS "heldSeconds",
         CASE WHEN locked_until > queue_now() THEN locked_until END AS "lockedUntil"
       FROM credentials
       WHERE id = coalesce($2, (SELECT default_credential_id FROM workspaces WHERE id = $1))
         AND (workspace_id = $1) IS TRUE -- Written so that the primary key is the only index to fit.`,
      [workspaceId, id],
    );
    if (standing) return standing;
    throw id
      ? new NotFound('credential')
      : new InvalidField(
          'credentialId',
          'is required, as the workspace has no default. Add one with POST /v1/credentials',
        );
  }
}

export function assertUsable(standing: Standing): void {
  const fault = faultOf(standing);
  if (fault) throw fault;
}

/** Why it cannot sign, if it cannot. */
export function faultOf({
  notAfter,
  pinState,
  lockedUntil,
}: Standing): CredentialRejected | undefined {
  if (notAfter.getTime() < Date.now()) {
    const message = `The credential's certificate expired at ${notAfter.toISOString()}.`;
    return new CredentialRejected('expired', message);
  }
  if (pinState === 'wrong') {
    const message = "The provider refused the credential's PIN. Renew it with the right one.";
    return new CredentialRejected('wrong-pin', message);
  }
  if (lockedUntil) {
    const message = `Too many rejected codes have locked the credential until ${lockedUntil.toISOString()}.`;
    return new CredentialRejected('otp-locked', message, { lockedUntil });
  }
  return undefined;
}
