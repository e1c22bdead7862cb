import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Base64Decoder, decodeBase64 } from './base64.js';

function inPieces(text: string, size: number) {
  const decoder = new Base64Decoder();
  const pieces = [];
  for (let at = 0; at < text.length;) pieces.push(decoder.write(text.slice(at, (at += size))));
  pieces.push(decoder.end());
  return decoder.isValid ? Buffer.concat(pieces) : undefined;
}

it('decodes every spelling, and refuses a damaged one, wherever the text is cut', () => {
  const spelling = fc.record({
    bytes: fc.uint8Array({ maxLength: 600, size: 'max' }).map((bytes) => Buffer.from(bytes)),
    alphabet: fc.constantFrom('base64', 'base64url'),
    start: fc.constantFrom('', 'data:application/pdf;base64,', `DATA:${'x'.repeat(200)};base64,`),
    lineEnd: fc.constantFrom('', '\n', '\r\n', '    ', '\u202f'),
    size: fc.integer({ min: 1, max: 300 }),
    damage: fc.constantFrom('!', '=A', 'Ł'),
    place: fc.nat(),
  });
  fc.assert(
    fc.property(spelling, ({ bytes, alphabet, start, lineEnd, size, damage, place }) => {
      const text = bytes.toString(alphabet).replace(/.{1,19}/g, `$&${lineEnd}`);
      expect(inPieces(start + text, size)?.toString('hex')).toBe(bytes.toString('hex'));
      const at = place % (text.length + 1);
      expect(inPieces(start + text.slice(0, at) + damage + text.slice(at), size)).toBeUndefined();
    }),
    { numRuns: 1000 },
  );
});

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
