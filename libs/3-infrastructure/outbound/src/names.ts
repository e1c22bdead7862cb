import { NODATA, NOTFOUND, Resolver } from 'node:dns/promises';
import type { NameFiles } from './name-files.js';

/**
 * Not `dns.lookup`, which holds a thread of Node's small pool until the name's server answers: a
 * few slow names would stall every other lookup, and take threads from signing. Node's other way
 * knows only DNS servers, so the hosts file and the search domains are applied here.
 */
export class Names {
  constructor(
    private readonly files: NameFiles,
    private readonly dns = new Resolver({ timeout: 1500, tries: 2 }),
  ) {}

  /** The addresses that need no server. Names under `localhost` are loopback (RFC 6761). */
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
      // While a full name's servers fail, its calls must not go to a namesake in a search domain.
      const isUnsettled = spelling === name && !answers.every(isDenial);
      if (found.length > 0 || isUnsettled) return found;
    }
    return [];
  }

  /** Whatever `ndots` says: most receivers have public names, and those then cost one question. */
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
