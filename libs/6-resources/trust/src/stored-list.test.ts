import { expect, it } from 'vitest';
import { thoseThatCount } from './stored-list.js';

const top = { name: 'eu', signer: 'new', vouchers: ['old'] };
const national = { name: 'eu', signer: 'state', vouchers: [] };

it.each([
  ['the signer that its pivots started from', 'eu', ['old'], [top, national]],
  ['its own signer, in place of that one', 'eu', ['new'], [top, national]],
  ['neither', 'eu', ['other'], []],
  ["only a national list's signer", 'eu', ['state'], []],
  ['its signers under another name', 'other', ['old', 'new'], []],
])('decides which lists count when the setting has %s', (_, name, signers, counted) => {
  expect(thoseThatCount([national, top], [{ name, signers }])).toEqual(counted);
});
