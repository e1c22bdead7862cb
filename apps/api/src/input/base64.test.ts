import { expect, it } from 'vitest';
import { decodeBase64 } from './base64.js';

it('refuses a foreign character wherever it stands, in place of another or beside it', () => {
  for (const good of ['QUJDREVG', 'QUJDREU=', 'QUJDRA==', 'QUJDREU', 'QUJDRA']) {
    expect(decodeBase64(good)?.toString()).toMatch(/^ABCDE?F?$/);
    for (const foreign of ['!', '\0', 'é', 'Ł', '!!!!']) {
      for (let at = 0; at < good.length; at++) {
        for (const rest of [good.slice(at), good.slice(at + 1)]) {
          const text = good.slice(0, at) + foreign + rest;
          expect(decodeBase64(text), text).toBeUndefined();
        }
      }
    }
  }
});
