import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';

/** The machine's name resolution settings, other than its DNS servers. */
export interface NameFiles {
  hosts: Map<string, string[]>;
  searchDomains: string[];
}

export function readNameFiles(
  hostsPath = '/etc/hosts',
  resolvPath = '/etc/resolv.conf',
): NameFiles {
  const hosts = new Map<string, string[]>();
  for (const [address = '', ...names] of linesOf(hostsPath)) {
    if (!isIP(address)) continue;
    for (const name of names) hosts.set(name, [...(hosts.get(name) ?? []), address]);
  }
  const search = linesOf(resolvPath).findLast(([word]) => word === 'search' || word === 'domain');
  return { hosts, searchDomains: search?.slice(1).filter((domain) => domain !== '.') ?? [] };
}

/** Each line's words, without its comment. */
function linesOf(path: string): string[][] {
  const text = existsSync(path) ? readFileSync(path, 'utf8').toLowerCase() : '';
  return text.split('\n').map((line) => line.replace(/[#;].*/, '').match(/\S+/g) ?? []);
}
