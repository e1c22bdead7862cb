import { randomBytes } from 'node:crypto';
import { expect, it } from 'vitest';
import { Vault } from './vault.js';

const [current, previous] = [randomBytes(32), randomBytes(32)];
const secret = Buffer.from('a secret');

it('opens what the previous key sealed, and seals under the current one', () => {
  const rotated = new Vault([current, previous]);
  expect(rotated.open(new Vault([previous]).seal(secret, 'row'), 'row')).toEqual(secret);
  expect(new Vault([current]).open(rotated.seal(secret, 'row'), 'row')).toEqual(secret);
  expect(() => new Vault([previous]).open(rotated.seal(secret, 'row'), 'row')).toThrow('not set');
});

it("opens no value that was changed, or moved to another's row", () => {
  const vault = new Vault([current]);
  const sealed = vault.seal(secret, 'row');
  expect(() => vault.open(sealed, 'other row')).toThrow();
  for (const index of sealed.keys()) {
    expect(() => vault.open(sealed.with(index, sealed[index]! ^ 1), 'row')).toThrow();
  }
});
