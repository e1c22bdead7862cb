import type { Transaction } from '#database';
import { Forbidden, Unauthenticated } from '#errors';
import type { Actor, KeyActor, MemberActor } from './actor.js';
import { Suspended } from './suspended.js';

/**
 * Checks the actor again inside the transaction. Otherwise a revoked key whose request is still
 * cached or queued could create its own replacement.
 */
export async function assertStillEntitled(tx: Transaction, actor: Actor): Promise<void> {
  switch (actor.type) {
    case 'apiKey':
      return assertKeyStillValid(tx, actor);
    case 'member':
      return assertStillMember(tx, actor);
    case 'operator':
    case 'service':
      return;
  }
}

async function assertKeyStillValid(tx: Transaction, apiKey: KeyActor): Promise<void> {
  const [now] = await tx.query<{ role: string; suspended: boolean }>(
    `SELECT k.role::text, o.suspended
    FROM api_keys k
    JOIN workspaces w ON w.id = k.workspace_id
    JOIN organizations o ON o.id = w.organization_id
    WHERE k.id = $1 AND k.deleted_at IS NULL`,
    [apiKey.id],
  );
  if (!now || (apiKey.role === 'admin' && now.role !== 'admin')) {
    throw new Unauthenticated('The API key has just been deleted, or has lost the role admin.');
  }
  if (now.suspended) throw new Suspended();
}

async function assertStillMember(tx: Transaction, member: MemberActor): Promise<void> {
  const [now] = await tx.query<{ role: string; suspended: boolean }>(
    `SELECT m.role::text, o.suspended
    FROM sessions s
    JOIN members m ON m.id = s.member_id
    JOIN organizations o ON o.id = m.organization_id
    WHERE s.hash = $1`,
    [member.sessionHash],
  );
  if (!now) throw new Unauthenticated('The session has ended. Sign in again.');
  if (now.role !== member.role) throw new Forbidden('role', 'Your role has just been changed.');
  if (now.suspended) throw new Suspended();
}
