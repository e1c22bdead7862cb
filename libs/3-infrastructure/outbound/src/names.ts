import { NODATA, NOTFOUND, Resolver } from 'node:dns/promises';
import type { NameFiles } from './name-files.js';

/**
 * Resolves host names without `dns.lookup`, which blocks a thread of Node's small pool until the
 * DNS server responds. A few slow names would stall all other lookups, and take threads from
 * signing. Node's `Resolver` only queries DNS servers, so the hosts file and the search domains are
 * applied here.
 */
export class Names {
  constructor(
    private readonly files: NameFiles,
    private readonly dns = new Resolver({ timeout: 1500, tries: 2 }),
  ) {}

  /**
   * Addresses that are known without a DNS query. Names under `localhost` are loopback (RFC 6761).
   */
  known(name: string): string[] | undefined {
    if (/(^|\.)localhost\.?$/.test(name)) return ['127.0.0.1', '::1'];
    return this.files.hosts.get(name.replace(/\.$/, ''));
  }

  /** Empty if the name has no address, or its servers do not answer. */
  async resolve(name: string): Promise<string[]> {
    const known = this.known(name);
    if (known) return known;
    for (const spelling of this.spellingsOf(name)) {
      const answers = await Promise.allSettled([
        this.dns.resolve4(spelling),
        this.dns.resolve6(spelling),
      ]);
      const found = answers.flatMap((answer) =>
        answer.status === 'fulfilled' ? answer.value : [],
      );
      // If DNS fails for the name as given, do not fall back to the same name in a search domain.
      const isUnsettled = spelling === name && !answers.every(isDenial);
      if (found.length > 0 || isUnsettled) return found;
    }
    return [];
  }

  /**
   * The names to try, in order. `ndots` is ignored: most receivers have public names, which then
   * need only one query.
   */
  private spellingsOf(name: string): string[] {
    if (name.endsWith('.')) return [name];
    const searched = this.files.searchDomains.map((domain) => `${name}.${domain}`);
    return name.includes('.') ? [name, ...searched] : [...searched, name];
  }
}

function isDenial(answer: PromiseSettledResult<string[]>): boolean {
  if (answer.status === 'fulfilled') return true;
  const { code } = answer.reason as NodeJS.ErrnoException;
  return code === NOTFOUND || code === NODATA;
}
