import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

export type AddressRange = ReturnType<typeof ipaddr.parseCIDR>;

/**
 * Parses a CIDR range or one address. Only standard notation is accepted, since `010.0.0.0/8` would
 * be read as 8.0.0.0/8.
 */
export function parseRange(text: string): AddressRange | undefined {
  const [address = '', bits = isIP(address) === 4 ? '32' : '128', ...rest] = text.split('/');
  const cidr = `${address}/${bits}`;
  const isValid = isIP(address) && rest.length === 0 && ipaddr.isValidCIDR(cidr);
  return isValid ? ipaddr.parseCIDR(cidr) : undefined;
}
