import { describe, expect, it } from 'vitest';
import { parseRange } from '#config';
import { reachOf } from './addresses.js';
import { scopeOf } from './call-scope.js';
import { Names } from './names.js';
import { urlFault } from './url-fault.js';

// Pure functions alone: nothing here resolves a name or opens a connection.

const words = (text: string) => text.trim().split(/\s+/);
const ranges = (text: string) => words(text).map((each) => parseRange(each)!);
const names = new Names({ hosts: new Map([['shop.test', ['127.0.0.1']]]), searchDomains: [] });

const NOT_PUBLIC_V4 = words(`
  0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 100.127.255.255 127.0.0.1 127.255.255.254 168.63.129.16
  169.254.169.254 172.16.0.1 172.31.255.255 192.0.0.192 192.0.2.1 192.88.99.1 192.168.0.1
  198.18.0.1 198.19.255.255 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255`);
const NOT_PUBLIC_V6 = words(`
  :: ::1 0:0:0:0:0:0:0:1 ::7f00:1 ::ffff:0:7f00:1 64:ff9b:1::808:808 100::1 2001::1 2001:db8::1
  2002:7f00:1:: 2002:a9fe:a9fe::1 3fff::1 4000::1 fc00::1 fd00:ec2::254 fe80::1 fec0::1 ff02::1`);
const PUBLIC = words(`
  1.1.1.1 9.255.255.255 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 223.255.255.255
  2606:4700::1111 ::ffff:1.1.1.1 64:ff9b::101:101`);

describe('an address', () => {
  it('is forbidden unless it is public, also inside an IPv6 address', () => {
    const wrapped = NOT_PUBLIC_V4.flatMap((each) => [`::ffff:${each}`, `64:ff9b::${each}`]);
    const odd = ['fe80::1%eth0', '0x7f.1', '2130706433', '010.0.0.1', ''];
    const all = [...NOT_PUBLIC_V4, ...NOT_PUBLIC_V6, ...wrapped, ...odd];
    expect(all.filter((each) => reachOf(each, []) !== 'forbidden')).toEqual([]);
    expect(PUBLIC.filter((each) => reachOf(each, []) !== 'public')).toEqual([]);
  });

  it('is exempt in the ranges that the operator lists, and no further', () => {
    const exempt = ranges('10.1.0.0/16 192.168.0.7 fd00::/8');
    const reaches = (text: string) => new Set(words(text).map((each) => reachOf(each, exempt)));
    expect(reaches('10.1.255.255 ::ffff:10.1.0.1 192.168.0.7 fd00::1')).toEqual(
      new Set(['exempt']),
    );
    expect(reaches('10.2.0.0 192.168.0.8 fc00::1 64:ff9b::a01:1')).toEqual(new Set(['forbidden']));
  });

  it('is no range when it is malformed or ambiguous', () => {
    const bad = words('10.0.0.0/33 010.0.0.0/8 10/8 10.0.0.0/ 10.0.0.0/8/8 ::/129 example.com');
    expect(bad.filter(parseRange)).toEqual([]);
  });
});

describe('a URL', () => {
  it('is refused in every spelling of an address that is not public', () => {
    const hosts = words(`
      127.1 0x7f.0.0.1 0177.0.0.1 2130706433 0x7f000001 0 127.0.0.1. %31%32%37.0.0.1 １２７。０。０。１
      [::1] [::ffff:127.0.0.1] [::127.0.0.1] [64:ff9b::10.0.0.1] [2002:a00:1::]
      localhost LOCALHOST. a.localhost postgres db.internal printer.local. shop.test`);
    for (const host of hosts) {
      expect(urlFault(`https://${host}/a`, [], names), host).toBe('must lead to a public address');
    }
    for (const host of ['example.com', '1.1.1.1:8443', '[2606:4700::1111]', 'localhost.example']) {
      expect(urlFault(`https://${host}/a`, [], names), host).toBeUndefined();
    }
  });

  it('may be plain HTTP only where its address can be an exempt one', () => {
    const allows = (url: string, exempt: string) => !urlFault(url, ranges(exempt), names);
    expect(urlFault('http://example.com', [], names)).toBe('must start with https://');
    expect(allows('http://localhost:3000', '127.0.0.0/8')).toBe(true);
    expect(allows('http://shop.test:3000', '127.0.0.0/8')).toBe(true);
    expect(allows('http://example.com', '127.0.0.0/8')).toBe(false);
    expect(allows('http://1.1.1.1', '10.0.0.0/8')).toBe(false);
    expect(allows('http://billing.internal', '10.0.0.0/8')).toBe(true);
    expect(allows('http://localhost', '10.0.0.0/8')).toBe(false);
  });

  it('may reach public addresses over HTTPS, or for a signed reply, and never offline', () => {
    const scopes = (options: { allowHttp?: boolean; offline: boolean }) =>
      words('https http ftp').map((scheme) => scopeOf(`${scheme}://example.com`, options));
    const [any, exempt] = ['any-allowed', 'exempt-only'];
    expect(scopes({ offline: false })).toEqual([any, exempt, undefined]);
    expect(scopes({ offline: false, allowHttp: true })).toEqual([any, any, undefined]);
    expect(scopes({ offline: true, allowHttp: true })).toEqual([exempt, exempt, undefined]);
  });

  it('is refused with another scheme, or with a password', () => {
    const bad = words('example.com ftp://example.com file:///a https://a:b@example.com https://');
    expect(bad.filter((url) => !urlFault(url, ranges('0.0.0.0/0'), names))).toEqual([]);
  });
});
