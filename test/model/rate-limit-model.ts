import type { Caller, RequestClass } from '#accounts';

const LEASE_MS = 10_000;

/** The limits as the docs word them: remembers every request, and counts them again each time. */
export class RateLimitModel {
  nowMs = 1_800_000_000_000;
  private readonly requests: { key: string; org: string; class: RequestClass; at: number }[] = [];
  readonly leases = new Map<string, { org: string; class: RequestClass; renewedAt: number }>();

  windows(caller: Caller, requestClass: RequestClass, at = this.nowMs) {
    const ids = { key: caller.actor.id, org: caller.organization.id };
    return (['key', 'org', 'key-burst', 'org-burst'] as const).flatMap((suffix) => {
      const name = `${requestClass}-${suffix}` as const;
      const limit = caller.limits[name];
      if (limit === undefined) return [];
      const scope = suffix.startsWith('key') ? 'key' : 'org';
      const span = suffix.endsWith('burst') ? 1000 : 60_000;
      const ends = this.requests
        .filter((each) => each.class === requestClass && each[scope] === ids[scope])
        .map((each) => each.at + span)
        .filter((end) => end > at);
      const leftAt = (time: number) => Math.max(0, limit - ends.filter((end) => end > time).length);
      const frees = ends.find((end) => leftAt(end) > leftAt(at)) ?? at;
      return { name, span, limit, used: ends.length, remaining: leftAt(at), freesInMs: frees - at };
    });
  }

  fullWindows(caller: Caller, requestClass: RequestClass, at = this.nowMs) {
    return this.windows(caller, requestClass, at).filter(({ remaining }) => remaining === 0);
  }

  violated(caller: Caller, requestClass: RequestClass) {
    const names: string[] = this.fullWindows(caller, requestClass).map(({ name }) => name);
    const open = [...this.leases.values()]
      .filter((lease) => lease.org === caller.organization.id && lease.class === requestClass)
      .filter((lease) => this.nowMs - lease.renewedAt < LEASE_MS);
    return open.length >= caller.limits['sign-concurrent'] ? [...names, 'sign-concurrent'] : names;
  }

  retryAfter(caller: Caller, requestClass: RequestClass) {
    let seconds = 1;
    while (this.fullWindows(caller, requestClass, this.nowMs + seconds * 1000).length) seconds++;
    return seconds;
  }

  record({ actor, organization }: Caller, requestClass: RequestClass, leaseId?: string) {
    const request = { org: organization.id, class: requestClass };
    this.requests.push({ ...request, key: actor.id, at: this.nowMs });
    if (leaseId) this.leases.set(leaseId, { ...request, renewedAt: this.nowMs });
  }
}
