import { expect, it } from 'vitest';
import { loadConfig } from '#config';
import { CredentialKind } from '#database';
import { providerOf, SIGNER_KINDS, SIGNER_LIST } from './providers.js';

const ENV = {
  DATABASE_URL: 'postgres://127.0.0.1/db',
  REDIS_URL: 'redis://127.0.0.1',
  QGW_MASTER_KEY: Buffer.alloc(32).toString('base64'),
};
const csc = { name: 'acme', kind: 'csc', url: 'https://acme.example/csc/v2' };
const hsm = { name: 'hsm', kind: 'pkcs11', module: '/lib/hsm.so', tokenLabel: 'Token' };

function signersFrom(list: unknown) {
  const env = { ...ENV, QGW_SIGNERS: JSON.stringify(list) };
  return loadConfig(env, 'api', { signerList: SIGNER_LIST }).signers;
}

it('has the built-in signer first, whether it is listed or not', () => {
  const software = { name: 'software', kind: 'software', capacity: 32, bulkSlots: 8 };
  expect(signersFrom(undefined)).toEqual([software]);
  expect(signersFrom([csc, { name: 'software', capacity: 8 }, hsm])).toEqual([
    { ...software, capacity: 8, bulkSlots: 2 },
    { ...csc, capacity: 4, bulkSlots: 1 },
    { ...hsm, capacity: 4, bulkSlots: 1 },
  ]);
});

it.each<[unknown, string]>([
  [{}, 'QGW_SIGNERS: Invalid input: expected array'],
  [[csc, csc], 'QGW_SIGNERS: names a signer twice'],
  [[{ ...csc, kind: 'other' }], 'QGW_SIGNERS.0.kind: Invalid discriminator value'],
  [[{ ...csc, name: 'software' }], 'QGW_SIGNERS.0.name: is taken by the built-in signer'],
  [[{ ...csc, name: 'a b' }], 'QGW_SIGNERS.0.name: must be letters, digits'],
  [[{ ...csc, url: undefined }], 'QGW_SIGNERS.0.url: is required'],
  [[{ ...csc, url: 'ftp://acme.example' }], 'QGW_SIGNERS.0.url: must be a URL like https://'],
  [[{ ...csc, pin: '1' }], 'QGW_SIGNERS.0: Unrecognized key: "pin"'],
  [[{ ...csc, capacity: 0 }], 'QGW_SIGNERS.0.capacity: Too small'],
  [[csc, { ...hsm, module: 'hsm.so' }], 'QGW_SIGNERS.1.module: must be the absolute path'],
  [[{ ...hsm, pin: '1', pinFile: '/pin' }], 'QGW_SIGNERS.0: takes a pin or a pinFile, not both'],
])('refuses the signers %j', (list, message) => {
  expect(() => signersFrom(list)).toThrow(message);
});

it('has exactly one provider for each kind of credential', () => {
  const held = SIGNER_KINDS.flatMap(
    (kind) => providerOf({ kind, name: kind, capacity: 1 }).credentialKinds,
  );
  expect(held.sort()).toEqual(Object.values(CredentialKind).sort());
});
