import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { AddressRange } from '#config';

type Address = AddressRange[0];

/** `exempt` is in `QGW_OUTBOUND_ALLOW`. */
export type Reach = 'exempt' | 'public' | 'forbidden';

const GLOBAL_UNICAST = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');
/** From public space, but on Azure it is the virtual machine's own host. */
const AZURE_HOST = '168.63.129.16';

export function reachOf(text: string, exempt: AddressRange[]): Reach {
  if (!isIP(text) || !ipaddr.isValid(text)) return 'forbidden';
  // An IPv4-mapped address is that IPv4 address.
  const address = ipaddr.process(text);
  if (exempt.some((range) => isIn(address, range))) return 'exempt';
  return isPublic(address) ? 'public' : 'forbidden';
}

function isPublic(address: Address): boolean {
  if (address.kind() === 'ipv4') {
    return address.range() === 'unicast' && address.toString() !== AZURE_HOST;
  }
  // An IPv6-only network reaches every IPv4 host this way. 6to4 and Teredo are not `unicast`.
  if (isIn(address, NAT64)) return isPublic(ipaddr.fromByteArray(address.toByteArray().slice(12)));
  return isIn(address, GLOBAL_UNICAST) && address.range() === 'unicast';
}

function isIn(address: Address, range: AddressRange): boolean {
  return address.kind() === range[0].kind() && address.match(range);
}
