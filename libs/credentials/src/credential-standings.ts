import { Injectable } from '@nestjs/common';
import { CredentialRejected, Database, InvalidField, NotFound, type Rows } from '#platform';

/** What decides whether a credential can sign right now. Never cached. */
export type Standing = Pick<Rows.Credential, 'id' | 'signer' | 'version' | 'notAfter'>;

@Injectable()
export class CredentialStandings {
  constructor(private readonly database: Database) {}

  /** The credential named, or else the workspace's default. Throws if it cannot sign. */
  async usable(workspaceId: string, id: string | undefined): Promise<Standing> {
    const [standing] = await this.database.query<Standing>(
      `SELECT id, signer, version, not_after AS "notAfter"
       FROM credentials
       WHERE id = coalesce($2, (SELECT default_credential_id FROM workspaces WHERE id = $1))
         AND (workspace_id = $1) IS TRUE -- Written so that the primary key is the only index to fit.`,
      [workspaceId, id],
    );
    if (!standing) {
      throw id
        ? new NotFound('credential')
        : new InvalidField(
            'credentialId',
            'is required, as the workspace has no default. Add one with POST /v1/credentials',
          );
    }
    if (standing.notAfter.getTime() < Date.now()) {
      const day = standing.notAfter.toISOString();
      throw new CredentialRejected('expired', `The credential's certificate expired at ${day}.`);
    }
    return standing;
  }
}
