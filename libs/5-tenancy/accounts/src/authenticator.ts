import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database, type Tier } from '#database';
import { Forbidden, NotFound, Unauthenticated } from '#errors';
import { pause } from '#lifecycle';
import type { KeyActor } from './actor.js';
import { type Caller, type MemberCaller, seesEveryWorkspace } from './caller.js';
import { hashSecret, KeySecrets } from './key-secrets.js';
import { loadSessionCaller } from './members/session-caller.js';
import { Tokens } from './members/tokens.js';
import { type LimitOverrides, limitsOf } from './tiers.js';

/** A change of key, tier or limits must reach every process within 2 seconds. */
export const CALLER_CACHE_MS = 1000;
/** Revoked secrets can be cached for long: only a database restore makes one valid again. */
const ENDED_CACHE_MS = 600_000;
const TIMER_SLACK_MS = 20;
const WORKSPACE_ID = /^ws_[0-9a-f]{32}$/;
const CACHE = { max: 10_000, ttl: CALLER_CACHE_MS, ttlResolution: 0, ignoreFetchAbort: true };

type CallerRow = Omit<KeyActor, 'type'> & {
  workspace: Caller['workspace'];
  organization: { id: string; name: string; tier: Tier };
  limits: LimitOverrides;
  suspended: boolean;
};

@Injectable()
export class Authenticator {
  /** By the secret's hash. */
  private readonly callers = new LRUCache<string, Caller>({
    ...CACHE,
    fetchMethod: (hash) => this.loadCaller(hash),
  });
  private readonly sessions = new LRUCache<string, MemberCaller>({
    ...CACHE,
    fetchMethod: async (hash) => {
      const caller = await loadSessionCaller(this.database, hash);
      if (!caller) this.ended.set(hash, true);
      return caller;
    },
  });
  /** A separate cache, so that revoked secrets cannot evict valid ones. */
  private readonly ended = new LRUCache<string, true>({ max: 50_000, ttl: ENDED_CACHE_MS });
  /** Each organization's workspace names by id, so that an unknown id costs no query of its own. */
  private readonly workspaces = new LRUCache<string, Map<string, string>>({
    ...CACHE,
    fetchMethod: (organizationId) => this.loadWorkspaces(organizationId),
  });

  constructor(
    private readonly database: Database,
    private readonly secrets: KeySecrets,
    private readonly tokens: Tokens,
  ) {}

  async authenticate(secret: string): Promise<Caller> {
    const hash = hashSecret(secret);
    const cached = this.callers.get(hash);
    if (cached) return cached;
    const mayExist = !this.ended.has(hash) && this.secrets.wasMadeHere(secret);
    const caller = mayExist && (await this.callers.fetch(hash));
    if (!caller) throw new Unauthenticated('The API key is not valid.');
    return caller;
  }

  async authenticateSession(token: string): Promise<MemberCaller> {
    const hash = this.tokens.hashOf('session', token);
    const caller = hash && !this.ended.has(hash) && (await this.sessions.fetch(hash));
    if (!caller) throw new Unauthenticated('The session has ended. Sign in again.');
    return caller;
  }

  /** The same caller, acting in the workspace that it names. */
  async inWorkspace(caller: Caller, id: string): Promise<Caller> {
    if (id === caller.workspace.id) return caller;
    if (!seesEveryWorkspace(caller)) {
      throw new Forbidden('role', 'Only an API key with the role admin acts in another workspace.');
    }
    const name = WORKSPACE_ID.test(id) ? await this.nameOf(caller.organization.id, id) : undefined;
    if (name === undefined) throw new NotFound('workspace');
    return { ...caller, workspace: { id, name } };
  }

  /** Clears the caches after a change, so that the process that made it sees it at once. */
  forget(organizationId: string): void {
    this.workspaces.delete(organizationId);
    for (const cache of [this.callers, this.sessions]) {
      for (const [hash, caller] of [...cache.entries()]) {
        if (caller.organization.id === organizationId) cache.delete(hash);
      }
    }
  }

  private async nameOf(organizationId: string, id: string): Promise<string | undefined> {
    // Another process may have just created it. Waiting for the cache to expire costs no extra
    // query.
    if (this.workspaces.get(organizationId)?.has(id) === false) {
      await pause(this.workspaces.getRemainingTTL(organizationId) + TIMER_SLACK_MS);
    }
    return (await this.workspaces.fetch(organizationId))?.get(id);
  }

  private async loadCaller(hash: string): Promise<Caller | undefined> {
    const [row] = await this.database.query<CallerRow>(
      `SELECT k.id, k.name, k.role, k.priority, k.async_default AS "asyncDefault",
              k.expires_seconds_default AS "expiresSecondsDefault", o.limits, o.suspended,
              json_build_object('id', w.id, 'name', w.name) AS workspace,
              json_build_object('id', o.id, 'name', o.name, 'tier', o.tier) AS organization
       FROM api_key_secrets s
       JOIN api_keys k ON k.id = s.api_key_id
       JOIN workspaces w ON w.id = k.workspace_id
       JOIN organizations o ON o.id = w.organization_id
       WHERE s.hash = decode($1, 'hex') AND (s.expires_at IS NULL OR s.expires_at > now())`,
      [hash],
    );
    if (!row) {
      this.ended.set(hash, true);
      return undefined;
    }
    const { organization, workspace, limits, suspended, ...apiKey } = row;
    return {
      organization,
      workspace,
      actor: { type: 'apiKey', ...apiKey },
      limits: limitsOf(organization.tier, limits),
      suspended,
    };
  }

  private async loadWorkspaces(organizationId: string): Promise<Map<string, string>> {
    const rows = await this.database.query<Caller['workspace']>(
      'SELECT id, name FROM workspaces WHERE organization_id = $1 AND deleted_at IS NULL',
      [organizationId],
    );
    return new Map(rows.map(({ id, name }) => [id, name]));
  }
}
