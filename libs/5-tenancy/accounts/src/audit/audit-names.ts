import { Injectable } from '@nestjs/common';
import { commonNameOf } from '#data/names';
import { Database } from '#database';
import type { RecordedEvent } from '../audit-log.js';
import { auditedRoots, type AuditedRoot, fingerprintOf } from '../trusted-roots.js';
import { type Names, rootLabel } from './change-clauses.js';

/** Gives the present names of those ids that it knows. */
type NameSource = (organizationId: string, ids: string[]) => Promise<[string, string][]>;

/**
 * Finds what things were called just before an event. The log itself says so, in the events that
 * created or renamed them, so a name outlives its thing.
 */
@Injectable()
export class AuditNames {
  /** For names that erasure must be able to remove, and that the log therefore never holds. */
  readonly sources: NameSource[] = [];

  constructor(private readonly database: Database) {}

  /** By the event's id. */
  async in(organizationId: string, events: RecordedEvent[]): Promise<Map<string, Names>> {
    const mentions = events.flatMap((event) =>
      idsIn(event).map((id) => ({ id, event: event.id, at: event.createdAt })),
    );
    const roots = await this.roots(organizationId, events);
    const names = new Map(events.map((event) => [event.id, namesOfRoots(event, roots)]));
    const logged = await this.logged(organizationId, mentions);

    const unnamed = [...new Set(logged.filter(({ name }) => name === null).map(({ id }) => id))];
    const present: Names = new Map();
    for (const source of this.sources) {
      for (const [id, name] of await source(organizationId, unnamed)) present.set(id, name);
    }
    for (const { event, id, name } of logged) {
      const known = name ?? present.get(id);
      if (known) names.get(event)!.set(id, id.startsWith('cred_') ? commonNameOf(known) : known);
    }
    return names;
  }

  private logged(
    organizationId: string,
    mentions: { id: string; event: string; at: Date }[],
  ): Promise<{ event: string; id: string; name: string | null }[]> {
    return this.database.query('SELECT * FROM logged_names($1, $2, $3, $4)', [
      organizationId,
      mentions.map(({ id }) => id),
      mentions.map(({ event }) => event),
      mentions.map(({ at }) => at),
    ]);
  }

  /** 0.1.0 recorded only fingerprints. Such a root is still trusted, or its removal names it. */
  private async roots(organizationId: string, events: RecordedEvent[]): Promise<Names> {
    const bare = events.filter((event) => bareRootsIn(event).length > 0);
    if (bare.length === 0) return new Map();
    const wanted = new Set(bare.flatMap(bareRootsIn));
    const values = [organizationId, bare.map(({ targetId }) => targetId)];
    const removed = await this.database.query<{ root: AuditedRoot }>(
      `SELECT DISTINCT jsonb_array_elements(changes -> 'removedRoots') AS root FROM audit_events
       WHERE organization_id = $1 AND target_id = ANY ($2) AND changes ? 'removedRoots'`,
      values,
    );
    const trusted = await this.database.query<{ pem: string }>(
      `SELECT DISTINCT unnest(trusted_roots) AS pem FROM workspaces
       WHERE organization_id = $1 AND id = ANY ($2)`,
      values,
    );
    const pems = trusted.map(({ pem }) => pem).filter((pem) => wanted.has(fingerprintOf(pem)));
    const roots = [...removed.map(({ root }) => root), ...(await auditedRoots(pems))];
    return new Map(roots.map((root) => [root.fingerprint, rootLabel(root)]));
  }
}

function idsIn({ targetId, workspaceId, changes }: RecordedEvent): string[] {
  const ids = [targetId, workspaceId, changes.defaultCredentialId, changes.defaultTemplateId];
  return [...new Set(ids)].filter((id) => typeof id === 'string');
}

function bareRootsIn({ changes }: RecordedEvent): string[] {
  return changes.addedRoots ? [] : ((changes.trustedRoots ?? []) as string[]);
}

function namesOfRoots(event: RecordedEvent, roots: Names): Names {
  const known = bareRootsIn(event).filter((fingerprint) => roots.has(fingerprint));
  return new Map(known.map((fingerprint) => [fingerprint, roots.get(fingerprint)!]));
}
