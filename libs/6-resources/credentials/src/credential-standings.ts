import { Injectable } from '@nestjs/common';
import { Batcher, Database, type Rows } from '#database';
import { InvalidField, NotFound } from '#errors';
import type { RsaScheme, SigningAlgorithm } from '#pki';
import { algorithmsOf, type Narrowing } from './credential-algorithms.js';

type Columns =
  | 'id'
  | 'workspaceId'
  | 'signer'
  | 'version'
  | 'notAfter'
  | 'requiresOtp'
  | 'pinState'
  | 'revokedAt'
  | 'setbacks'
  | 'suspect';

/** What decides whether a credential can sign right now. Never cached. */
export interface Standing extends Pick<Rows.Credential, Columns> {
  /** Empty if it was not recorded: see `CredentialStandings.algorithmsOf`. */
  algorithms: string[];
  isHeld: boolean;
  /** How much longer its signatures wait because of its provider. Null: until it is renewed. */
  heldSeconds: number | null;
  /** Set while it is locked after too many rejected codes. */
  lockedUntil: Date | null;
}

interface Asked {
  workspaceId: string;
  id: string | undefined;
}

@Injectable()
export class CredentialStandings {
  private readonly reads = new Batcher((asked: Asked[]) => this.readAll(asked));

  constructor(private readonly database: Database) {}

  /** Reads the given credential or, without an id, the workspace's default. */
  async of(workspaceId: string, id: string | undefined): Promise<Standing> {
    const standing = await this.reads.add({ workspaceId, id }, { owner: workspaceId });
    if (standing) return standing;
    throw id
      ? new NotFound('credential')
      : new InvalidField(
          'credentialId',
          'is required, as the workspace has no default. Add one with POST /v1/credentials',
        );
  }

  /** What the credential can do, as far as a request for this scheme needs to know. */
  async algorithmsOf(
    { id, algorithms }: Standing,
    scheme: RsaScheme | undefined,
    narrow?: Narrowing,
  ): Promise<SigningAlgorithm[]> {
    // Where nothing was recorded, only PSS depends on the type of the key.
    const row =
      narrow || (algorithms.length === 0 && scheme === 'pss')
        ? await this.database.prisma.credential.findUnique({
            where: { id },
            select: { certificates: true },
          })
        : null;
    return algorithmsOf({ algorithms, certificates: row?.certificates ?? [] }, narrow);
  }

  private async readAll(asked: Asked[]): Promise<(Standing | undefined)[]> {
    const rows = await this.database.query<Standing & { askedId: string | null }>(
      `SELECT asked.id AS "askedId", standing.*
       -- Subqueries hide the lists' length. Postgres would plan each short batch afresh.
       FROM (
         SELECT DISTINCT * FROM unnest((SELECT $1::text[]), (SELECT $2::text[])) given (workspace_id, id)
       ) asked,
       LATERAL (
         SELECT id, workspace_id AS "workspaceId", signer, version, not_after AS "notAfter",
           requires_otp AS "requiresOtp", pin_state AS "pinState", setbacks, suspect,
           revoked_at AS "revokedAt", algorithms,
           (held_until > queue_now()) IS TRUE AS "isHeld",
           held_seconds(id) AS "heldSeconds",
           CASE WHEN locked_until > queue_now() THEN locked_until END AS "lockedUntil"
         FROM credentials
         WHERE id = coalesce(asked.id,
             (SELECT default_credential_id FROM workspaces WHERE id = asked.workspace_id))
           -- IS TRUE keeps the planner from choosing any index but the primary key.
           AND (workspace_id = asked.workspace_id) IS TRUE
         LIMIT 1
       ) standing`,
      [asked.map(({ workspaceId }) => workspaceId), asked.map(({ id }) => id)],
    );
    return asked.map(({ workspaceId, id = null }) =>
      rows.find((row) => row.workspaceId === workspaceId && row.askedId === id),
    );
  }
}
