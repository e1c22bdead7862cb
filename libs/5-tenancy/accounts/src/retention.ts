import type { Database, Rows } from '#database';

export const MAX_RETENTION_DAYS = 36_500;
/**
 * For this long a shortened retention erases nothing, so that a mistake can be noticed and undone.
 */
export const RETENTION_GRACE_DAYS = 7;

const GRACE_MS = RETENTION_GRACE_DAYS * 86_400_000;

/** `previousRetentionDays` is in force until `retentionEffectiveAt`, as `retained_since` reads it. */
export type Retention = Pick<
  Rows.Workspace,
  'retentionDays' | 'previousRetentionDays' | 'retentionEffectiveAt'
>;

/** When `retentionDays` comes into force, or `null` if it is. */
export function pendingUntil({ retentionEffectiveAt }: Retention, now: Date): Date | null {
  return retentionEffectiveAt && retentionEffectiveAt > now ? retentionEffectiveAt : null;
}

/** Each value shorter than the one in force gets a full grace period of its own. */
export function changeRetention(current: Retention, retentionDays: number, now: Date): Retention {
  const inForce = pendingUntil(current, now)
    ? current.previousRetentionDays!
    : current.retentionDays;
  const isShorter = retentionDays < inForce;
  return {
    retentionDays,
    previousRetentionDays: isShorter ? inForce : null,
    retentionEffectiveAt: isShorter ? new Date(now.getTime() + GRACE_MS) : null,
  };
}

/** After a restore, any workspace's retention may be shorter than its admins last set it. */
export async function postponeRetention(database: Database): Promise<void> {
  await database.query(
    `UPDATE workspaces
     SET previous_retention_days = $1,
         retention_effective_at = queue_now() + $2 * interval '24 hours'`,
    [MAX_RETENTION_DAYS, RETENTION_GRACE_DAYS],
  );
}
