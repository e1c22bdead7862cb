import { createHash, randomBytes } from 'node:crypto';
import { expect, it } from 'vitest';
import { type Blobs, StorageUnavailable } from '#documents';
import type { Threads } from '#threads';
import { StoredDocument } from './stored-document.js';

it('keeps a large result for its row while the store is down, since the key has signed', async () => {
  const blobs = {
    store: () => Promise.reject(new StorageUnavailable()),
    encrypt: (_: string, content: Buffer) => ({ ciphertext: content }),
  };
  const source = { organizationId: 'org', format: 'asice', packaging: null } as const;
  const document = new StoredDocument(
    { ...source, documentBlobId: null, documentSize: null },
    blobs as unknown as Blobs,
    {} as Threads,
  );
  const result = randomBytes(2_000_000);
  const expected = { size: result.length, sha256: createHash('sha256').update(result).digest() };
  const { blob, ...measured } = await document.signedWith(result);
  expect(measured).toEqual(expected);
  expect(blob.ciphertext?.length).toBe(expected.size);
});
