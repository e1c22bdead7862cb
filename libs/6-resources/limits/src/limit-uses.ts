import { Injectable } from '@nestjs/common';
import { type Caller, REQUEST_CLASSES, type RequestClass } from '#accounts';
import { Redis } from '#redis';
import { MINUTE_SECONDS, policiesOf } from './policies.js';
import { prefixOf } from './rate-limiter.js';

interface NamedKey {
  id: string;
  name: string;
}

export interface LimitUse {
  name: string;
  limit: number;
  used: number;
  /** For a per-key limit: the busiest key, if any is in use. */
  apiKey?: NamedKey;
}

/** How much of its windows and open calls an organization's keys use right now. */
@Injectable()
export class LimitUses {
  constructor(private readonly redis: Redis) {}

  async of(caller: Caller, keys: NamedKey[]): Promise<LimitUse[]> {
    const classes = await Promise.all(REQUEST_CLASSES.map((each) => this.read(caller, each, keys)));
    const used = Math.max(...classes.map(({ open }) => open));
    const openCalls = { name: 'sign-concurrent', limit: caller.limits['sign-concurrent'], used };
    return [...classes.flatMap(({ windows }) => windows), openCalls];
  }

  private async read(
    { organization, limits }: Caller,
    requestClass: RequestClass,
    keys: NamedKey[],
  ): Promise<{ open: number; windows: LimitUse[] }> {
    const prefix = prefixOf(organization.id, requestClass);
    const names = ['open', 'org', ...keys.map(({ id }) => id)].map((name) => `${prefix}:${name}`);
    const [open, minute, second] = await this.redis.run((client) =>
      client.readUse(names.length, names),
    );
    const windows = policiesOf(limits, requestClass).map(({ name, scope, limit, seconds }) => {
      const [ofOrganization, ofKey, place] = seconds === MINUTE_SECONDS ? minute : second;
      if (scope === 'org') return { name, limit, used: ofOrganization };
      return { name, limit, used: ofKey, apiKey: keys[place] };
    });
    return { open, windows };
  }
}
