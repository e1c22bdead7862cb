import type { Database } from '#database';
import type { Caller, MemberCaller } from '../caller.js';
import { type LimitOverrides, limitsOf } from '../tiers.js';

type Row = Omit<MemberCaller['actor'], 'type' | 'sessionHash'> &
  Pick<Caller, 'organization' | 'workspace' | 'suspended' | 'lacksSecondFactor'> & {
    limits: LimitOverrides;
  };

/** A session's member, in the organization's oldest workspace. */
export async function loadSessionCaller(
  database: Database,
  sessionHash: string,
): Promise<MemberCaller | undefined> {
  const [row] = await database.query<Row>(
    `SELECT m.id, m.email, m.name, m.role, s.method AS "signInMethod", o.limits, o.suspended,
            o.require_second_factor AND m.second_factor_since IS NULL AS "lacksSecondFactor",
            json_build_object('id', w.id, 'name', w.name) AS workspace,
            json_build_object('id', o.id, 'name', o.name, 'tier', o.tier) AS organization
     FROM sessions s
     JOIN members m ON m.id = s.member_id
     JOIN organizations o ON o.id = m.organization_id
     JOIN workspaces w ON w.organization_id = o.id AND w.deleted_at IS NULL
     WHERE s.hash = $1 AND s.expires_at > now()
     ORDER BY w.created_at, w.id LIMIT 1`,
    [sessionHash],
  );
  if (!row) return undefined;
  const { organization, workspace, limits, suspended, lacksSecondFactor, ...member } = row;
  return {
    organization,
    workspace,
    actor: { type: 'member', ...member, sessionHash },
    limits: limitsOf(organization.tier, limits),
    suspended,
    lacksSecondFactor,
  };
}
