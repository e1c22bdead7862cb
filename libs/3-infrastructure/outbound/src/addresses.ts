import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { AddressRange } from '#config';

type Address = AddressRange[0];

/** `exempt` means that the address is listed in `QGW_OUTBOUND_ALLOW`. */
export type Reach = 'exempt' | 'public' | 'forbidden';

const GLOBAL_UNICAST = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');
/** A public address, but on Azure it reaches the virtual machine's own host. */
const AZURE_HOST = '168.63.129.16';

export function reachOf(text: string, exempt: AddressRange[]): Reach {
  if (!isIP(text) || !ipaddr.isValid(text)) return 'forbidden';
  // Treats an IPv4-mapped address as its IPv4 address.
  const address = ipaddr.process(text);
  if (exempt.some((range) => isIn(address, range))) return 'exempt';
  return isPublic(address) ? 'public' : 'forbidden';
}

function isPublic(address: Address): boolean {
  if (address.kind() === 'ipv4') {
    return address.range() === 'unicast' && address.toString() !== AZURE_HOST;
  }
  // An IPv6-only network reaches every IPv4 host through NAT64. 6to4 and Teredo addresses are not
  // classed as `unicast`.
  if (isIn(address, NAT64)) return isPublic(ipaddr.fromByteArray(address.toByteArray().slice(12)));
  return isIn(address, GLOBAL_UNICAST) && address.range() === 'unicast';
}

function isIn(address: Address, range: AddressRange): boolean {
  return address.kind() === range[0].kind() && address.match(range);
}
