import { expect, it } from 'vitest';
import { KIB, MIB } from '#data';
import type { ContentWriter } from '#documents';
import { BodyTargets } from './body-targets.js';

/** Reads so many files into a store that finishes nothing until it is released. */
async function readFiles(count: number, size: number) {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const writer = { size, end: () => ({ blob: {} }), stored: () => released };
  const targets = new BodyTargets(() => writer as unknown as ContentWriter);
  const seen = { read: 0, isStored: false };
  const reading = (async () => {
    for (; seen.read < count; seen.read++) await targets.file().end();
    await targets.stored();
    seen.isStored = true;
  })();
  await new Promise(setImmediate);
  const whileHeld = { ...seen };
  release();
  await reading;
  return whileHeld;
}

it.each([
  [18 * KIB, 16],
  [MIB, 2],
  [3 * MIB, 0],
])('reads ahead of the store, by files of %i bytes at most %i', async (size, read) => {
  expect(await readFiles(100, size)).toEqual({ read, isStored: false });
});

it('does not end before the last files are stored', async () => {
  expect(await readFiles(3, KIB)).toEqual({ read: 3, isStored: false });
});
