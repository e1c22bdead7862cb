import { expect, it } from 'vitest';
import { trustedLists } from './trusted-lists.js';

const HEX = '59a1bf290b818b177ad61ac4b3e6dcddd46da6d5be9579f8564adea6f2cf073e';
const eu = { name: 'eu', signers: [HEX] };

it('takes a fingerprint as OpenSSL and the Official Journal print it', () => {
  const pairs = HEX.toUpperCase().match(/../g)!;
  const signers = [pairs.join(':'), pairs.join(' '), Buffer.from(HEX, 'hex').toString('base64')];
  expect(trustedLists.parse([{ ...eu, signers }])).toEqual([{ ...eu, signers: [HEX, HEX, HEX] }]);
});

it.each([
  [[{ ...eu, signers: [] }], /at least one fingerprint/],
  [[{ ...eu, signers: [HEX.slice(0, 40)] }], /SHA-256 fingerprint/],
  [[{ ...eu, url: 'file:///list.xml' }], /must be a URL/],
  [[{ ...eu, url: 'https://user:secret@example.org/' }], /password/],
  [[{ ...eu, name: 'a/b' }], /letters/],
  [[eu, eu], /repeat a name/],
  [eu, /must be a list/],
])('says what is wrong with %j', (setting, message) => {
  expect(trustedLists.safeParse(setting).error?.issues[0]?.message).toMatch(message);
});
