import { randomBytes } from 'node:crypto';
import { constants, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { type FileHandle, mkdtemp, open, realpath, rm, truncate } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { STORED_SEGMENT_BYTES as SEGMENT } from '../content/encoding.js';
import { FolderStore } from './folder-store.js';

const ID = 'blob_00ff';
const secrets: any = { obtain: (_name: string, create: () => unknown) => create() };
let folder: string;
let store: FolderStore;
let handles: FileHandle;

beforeEach(async () => {
  folder = await realpath(await mkdtemp(join(tmpdir(), 'quillgate-')));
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

const read = (offset: number, length: number) =>
  store.read({ id: ID, offset, length, isOnePiece: false });

it('reads any range of segments that were put in any order, and no more than the file has', async () => {
  const bytes = randomBytes(2 * SEGMENT + 5000);
  for (const segment of [2, 0, 1]) {
    await store.put(ID, segment, bytes.subarray(segment * SEGMENT, (segment + 1) * SEGMENT));
  }
  const ranges = [
    [0, SEGMENT],
    [SEGMENT - 1, 1],
    [SEGMENT, SEGMENT],
    [SEGMENT + 65_552, SEGMENT - 65_552],
    [2 * SEGMENT + 4095, 905],
  ] as const;
  const found = await Promise.all(ranges.map(([offset, length]) => read(offset, length)));
  expect(
    found.map((each, at) => each!.compare(bytes, ranges[at]![0], ranges[at]![0] + ranges[at]![1])),
  ).toEqual(ranges.map(() => 0));

  await truncate(join(folder, 'ff', ID), 1000);
  expect([(await read(900, 200))!.length, (await read(5000, 200))!.length]).toEqual([100, 0]);
});

it('stores and reads all of a segment on a file system that moves a few blocks at a time', async () => {
  for (const method of ['read', 'write'] as const) {
    const real: (...given: unknown[]) => any = Reflect.get(handles, method);
    vi.spyOn(handles, method).mockImplementation(function (this: FileHandle, ...given: any[]) {
      return real.call(this, given[0], given[1], Math.min(given[2], 2 ** 17), given[3]);
    });
  }
  const bytes = randomBytes(SEGMENT);
  await store.put(ID, 0, bytes);
  expect((await read(5000, SEGMENT - 5000))!.equals(bytes.subarray(5000))).toBe(true);
});

it.each([
  ['write', 'ENOTSUP'],
  ['read', 'EINVAL'],
] as const)(
  'starts where a direct %s fails with %s, unless every one does',
  async (syscall, code) => {
    const refusal = Object.assign(new Error(), { code, syscall });
    const spy = vi.spyOn(handles, syscall).mockRejectedValueOnce(refusal);
    await FolderStore.open(folder, secrets);
    expect(spy).toHaveBeenCalledTimes(2);
    spy.mockRejectedValue(refusal);
    await expect(FolderStore.open(folder, secrets)).rejects.toThrow(`${folder} (${code})`);
    expect(readdirSync(folder, { recursive: true }).join()).not.toContain('blob_');
  },
);

it('works on Windows, which cannot flush a folder', async () => {
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  const refusal = Object.assign(new Error(), { code: 'EPERM', syscall: 'fsync' });
  vi.spyOn(handles, 'sync').mockRejectedValue(refusal);
  await store.put(ID, 0, Buffer.from('ciphertext'));
  expect(String(await read(0, 10))).toBe('ciphertext');
});

it("fills a file's last block with zeros, and not with another blob's bytes", async () => {
  await store.put('blob_00aa', 0, Buffer.alloc(5000, 1));
  await store.put(ID, 0, Buffer.of(2));
  expect(readFileSync(join(folder, 'ff', ID))).toEqual(Buffer.concat([Buffer.of(2)], 4096));
});

it.runIf(process.platform === 'linux')(
  "bypasses the system's cache, unless the file system refuses that",
  async () => {
    const areDirect: boolean[] = [];
    vi.spyOn(handles, 'datasync').mockImplementation(function (this: FileHandle) {
      const [, flags] = /flags:\s*(\d+)/.exec(
        readFileSync(`/proc/self/fdinfo/${this.fd}`, 'utf8'),
      )!;
      areDirect.push((parseInt(flags!, 8) & constants.O_DIRECT) > 0);
      return Promise.resolve();
    });
    const hasDirect = await open(join(folder, 'quillgate'), constants.O_DIRECT).then(
      (file) => file.close().then(() => true),
      () => false,
    );
    await store.put(ID, 0, Buffer.from('ciphertext'));
    expect(areDirect).toEqual([hasDirect]);

    const refusal = Object.assign(new Error(), { code: 'EINVAL', syscall: 'write' });
    if (hasDirect) vi.spyOn(handles, 'write').mockRejectedValueOnce(refusal);
    store = await FolderStore.open(folder, secrets);
    await store.put(ID, 0, Buffer.from('other text'));
    expect([areDirect.at(-1), String(await read(0, 10))]).toEqual([false, 'other text']);
  },
);
