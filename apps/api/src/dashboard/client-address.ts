import type { FastifyRequest } from 'fastify';
import ipaddr from 'ipaddr.js';

/**
 * The client that an attempt counts against. An IPv6 client controls a whole /64, so that is used.
 */
export function clientOf({ ip = '' }: Partial<Pick<FastifyRequest, 'ip'>>): string {
  // Some proxies forward the port too.
  const text = ip.replace(/^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');
  if (!ipaddr.isValid(text)) return 'unknown';
  const address = ipaddr.process(text);
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(':') : address.toString();
}
