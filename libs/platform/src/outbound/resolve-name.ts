import { Resolver } from 'node:dns/promises';

/**
 * Not `dns.lookup`, which holds a thread of Node's small pool until the name's server answers: a
 * few slow names would stall every other lookup, and take threads from signing.
 */
const resolver = new Resolver({ timeout: 1500, tries: 2 });

/** Names under `localhost` are loopback, and no server is asked (RFC 6761). */
export function loopbackAddressesOf(name: string): string[] | undefined {
  return /(^|\.)localhost\.?$/.test(name) ? ['127.0.0.1', '::1'] : undefined;
}

/** Empty if the name has no address, or its servers do not answer. */
export async function resolveName(name: string): Promise<string[]> {
  const loopback = loopbackAddressesOf(name);
  if (loopback) return loopback;
  const answers = await Promise.allSettled([resolver.resolve4(name), resolver.resolve6(name)]);
  return answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
}
