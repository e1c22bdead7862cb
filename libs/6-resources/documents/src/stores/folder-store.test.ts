import { readlinkSync } from 'node:fs';
import { type FileHandle, mkdtemp, open, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { FolderStore } from './folder-store.js';

const ID = 'blob_00ff';
let folder: string;
let store: FolderStore;
let handles: FileHandle;

beforeEach(async () => {
  folder = await realpath(await mkdtemp(join(tmpdir(), 'quillgate-')));
  const secrets: any = { obtain: (_name: string, create: () => unknown) => create() };
  store = await FolderStore.open(folder, secrets);
  const handle = await open(folder);
  handles = Object.getPrototypeOf(handle);
  await handle.close();
});
afterEach(async () => {
  vi.restoreAllMocks();
  await rm(folder, { recursive: true });
});

it.runIf(process.platform === 'linux')(
  'has the file and then its name flushed to the disk before a put or a deletion resolves',
  async () => {
    const flushed: string[] = [];
    for (const method of ['datasync', 'sync'] as const) {
      vi.spyOn(handles, method).mockImplementation(async function (this: FileHandle) {
        await new Promise(setImmediate);
        flushed.push(readlinkSync(`/proc/self/fd/${this.fd}`));
      });
    }
    await store.put(ID, 0, Buffer.from('ciphertext'));
    expect(flushed).toEqual([join(folder, 'ff', ID), join(folder, 'ff')]);
    await store.delete(ID);
    expect(flushed.slice(2)).toEqual([join(folder, 'ff')]);
  },
);

it('fails a put whose flush fails', async () => {
  const full = Object.assign(new Error(), { code: 'ENOSPC', syscall: 'fdatasync' });
  vi.spyOn(handles, 'datasync').mockRejectedValue(full);
  await expect(store.put(ID, 0, Buffer.from('ciphertext'))).rejects.toThrow('ENOSPC');
});
