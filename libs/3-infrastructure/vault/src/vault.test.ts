import { randomBytes } from 'node:crypto';
import { expect, it } from 'vitest';
import { Vault } from './vault.js';

const [current, previous] = [randomBytes(32), randomBytes(32)];
const secret = Buffer.from('a secret');

it('opens what the previous key encrypted, and encrypts under the current one', () => {
  const rotated = new Vault([current, previous]);
  expect(rotated.decrypt(new Vault([previous]).encrypt(secret, 'row'), 'row')).toEqual(secret);
  expect(new Vault([current]).decrypt(rotated.encrypt(secret, 'row'), 'row')).toEqual(secret);
  expect(() => new Vault([previous]).decrypt(rotated.encrypt(secret, 'row'), 'row')).toThrow(
    'not set',
  );
});

it("opens no value that was changed, or moved to another's row", () => {
  const vault = new Vault([current]);
  const encrypted = vault.encrypt(secret, 'row');
  expect(() => vault.decrypt(encrypted, 'other row')).toThrow();
  for (const index of encrypted.keys()) {
    expect(() => vault.decrypt(encrypted.with(index, encrypted[index]! ^ 1), 'row')).toThrow();
  }
});
