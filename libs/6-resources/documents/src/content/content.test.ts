import { createCipheriv, createHash, randomBytes } from 'node:crypto';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { joinSlices } from '#data';
import { Vault } from '#vault';
import { ObjectWriter } from '../stores/object-writer.js';
import { ContentWriter } from './content-writer.js';
import { CHUNK_BYTES, SEGMENT_BYTES, STORED_SEGMENT_BYTES } from './encoding.js';
import { KeptStart } from './kept-start.js';
import { ChunkedBlob, UnchunkedBlob } from './open-blob.js';

const vault = new Vault([randomBytes(32)]);
const SOURCE = randomBytes(3 * SEGMENT_BYTES + 1);
const STORED_CHUNK = CHUNK_BYTES + 16;

function newWriter(put?: () => Promise<void>) {
  const seen = { segments: [] as Buffer[], noted: 0, doomed: false };
  const object = new ObjectWriter(
    {
      note: async (segments) => void (seen.noted = await Promise.resolve(segments)),
      put: async (segment, bytes) => {
        expect(segment).toBeLessThan(seen.noted);
        await put?.();
        seen.segments[segment] = Buffer.from(bytes);
      },
      doom: async () => void (seen.doomed = await Promise.resolve(true)),
    },
    2,
  );
  const objects: any = { create: () => object };
  return { writer: new ContentWriter('org', objects, vault), seen };
}

async function store(content: Buffer, pieceBytes = 50_000) {
  const { writer, seen } = newWriter();
  for (let at = 0; at < content.length; at += pieceBytes) {
    await writer.write(Buffer.from(content.subarray(at, at + pieceBytes)));
  }
  const { blob, sha256 } = await writer.end(-1);
  await writer.stored();
  const stored = Buffer.concat(seen.segments);
  const reads: number[] = [];
  const opened = new ChunkedBlob(vault.decrypt(blob!.encryptedKey, blob!.id), (offset, length) => {
    reads.push(length);
    expect(offset % STORED_SEGMENT_BYTES).toBeLessThanOrEqual(STORED_SEGMENT_BYTES - length);
    return Promise.resolve(Buffer.from(stored.subarray(offset, offset + length)));
  });
  return { stored, opened, reads, sha256 };
}

const nearAnEdge = fc
  .tuple(fc.constantFrom(0, 1, 2, 15, 16, 17, 32, 48), fc.integer({ min: -1, max: 1 }))
  .map(([chunks, off]) => Math.max(0, chunks * CHUNK_BYTES + off));

it('reads back any chunks of content that came in pieces of any size', async () => {
  const piece = fc.integer({ min: 5000, max: SOURCE.length });
  await fc.assert(
    fc.asyncProperty(
      nearAnEdge,
      piece,
      fc.subarray([...Array(49).keys()]),
      async (size, each, some) => {
        const content = SOURCE.subarray(0, size);
        const { opened, sha256 } = await store(content, each);
        expect(sha256).toEqual(createHash('sha256').update(content).digest());
        expect((await joinSlices(opened.slices(), size)).equals(content)).toBe(true);
        const numbers = some.filter((number) => number * CHUNK_BYTES < size);
        const asStored = (chunk: Buffer, index: number) =>
          chunk.equals(content.subarray(numbers[index]! * CHUNK_BYTES).subarray(0, CHUNK_BYTES));
        expect((await opened.chunks(numbers)).map(asStored)).toEqual(numbers.map(() => true));
      },
    ),
    { seed: 1, numRuns: 60, endOnFailure: true },
  );
});

it('reads slices of changing sizes, and none across a segment', async () => {
  const { opened, reads } = await store(SOURCE);
  const slices = opened.slices(() => (reads.length % 2 ? SEGMENT_BYTES : CHUNK_BYTES));
  expect((await joinSlices(slices, SOURCE.length)).equals(SOURCE)).toBe(true);
  expect(reads.slice(0, 3)).toEqual([STORED_CHUNK, 15 * STORED_CHUNK, STORED_CHUNK]);
});

async function inBothEncodings(content: Buffer) {
  const key = randomBytes(32);
  const cipher = createCipheriv('aes-256-gcm', key, Buffer.alloc(12));
  const stored = Buffer.concat([cipher.update(content), cipher.final()]);
  const unchunked = new UnchunkedBlob(
    Buffer.concat([key, cipher.getAuthTag()]),
    (offset, length) => Promise.resolve(Buffer.from(stored.subarray(offset, offset + length))),
    content.length,
  );
  return [(await store(content)).opened, unchunked];
}

it('reads either encoding from the start of a later segment, and asks for room only from there', async () => {
  const [from, most] = [2 * SEGMENT_BYTES, 3 * CHUNK_BYTES];
  const rest = SOURCE.subarray(from);
  for (const blob of await inBothEncodings(SOURCE)) {
    const mostBytes = vi.fn(() => most);
    await blob.slices(mostBytes, from).next();
    expect(mostBytes).toHaveBeenCalledOnce();
    expect((await joinSlices(blob.slices(mostBytes, from), rest.length)).equals(rest)).toBe(true);
  }
});

it('reads empty content in either encoding', async () => {
  for (const blob of await inBothEncodings(Buffer.alloc(0))) {
    expect(await joinSlices(blob.slices(), 0)).toHaveLength(0);
  }
});

it("keeps a document's start only while the process has room, and never with a gap", async () => {
  const [first, second, third] = [1, 2, 3].map(() => new KeptStart('org'));
  const offer = (start: KeptStart, count: number) => {
    for (let number = 0; number < count; number++) start.offer(Buffer.of(number));
  };
  offer(first!, 38);
  offer(second!, 3);
  first!.release();
  offer(first!, 1);
  offer(second!, 1);
  expect([...(await joinSlices(second!.slices(), second!.size))]).toEqual([0, 1]);
  second!.release();
  offer(third!, 50);
  expect(third!.size).toBe(40);
  third!.release();
});

it('fetches only the chunks asked for, and neighbours together', async () => {
  const { opened, reads } = await store(SOURCE);
  await opened.chunks([3, 20, 21]);
  expect(reads).toEqual([STORED_CHUNK, 2 * STORED_CHUNK]);
});

it.each([
  ['changed', (stored: Buffer) => void (stored[STORED_CHUNK + 9]! ^= 1)],
  [
    'replaced by another',
    (stored: Buffer) => void stored.copy(stored, STORED_CHUNK, 0, STORED_CHUNK),
  ],
])('hands out no byte of a chunk that was %s', async (_, damage) => {
  const { stored, opened } = await store(SOURCE);
  damage(stored);
  await expect(opened.chunks([1])).rejects.toThrow('authenticate');
  await expect(opened.slices().next()).rejects.toThrow('authenticate');
});

it('keeps small content in memory, and stores nothing', async () => {
  const { writer, seen } = newWriter();
  await writer.write(SOURCE.subarray(0, 100));
  expect((await writer.end(100)).bytes).toEqual(SOURCE.subarray(0, 100));
  expect(seen.noted).toBe(0);
});

it('holds the sender back while the store is slow, and dooms the object only after its puts', async () => {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const { writer, seen } = newWriter(() => released);
  let isTaken = false;
  const writing = writer.write(Buffer.from(SOURCE)).then(() => (isTaken = true));
  await new Promise(setImmediate);
  const discarding = writer.discard();
  await new Promise(setImmediate);
  expect([isTaken, seen.doomed]).toEqual([false, false]);
  release();
  await Promise.all([expect(writing).rejects.toThrow('discarded'), discarding]);
  expect([seen.segments.length, seen.doomed]).toEqual([2, true]);
});

it('does not end well if a segment was not stored', async () => {
  const { writer } = newWriter(() => Promise.reject(new Error('The disk is full.')));
  await writer.write(SOURCE.subarray(0, 10));
  await writer.end(-1);
  await expect(writer.stored()).rejects.toThrow('full');
});

it('notes only one segment of a small object, since a bucket deletes each with a call', async () => {
  const { writer, seen } = newWriter();
  await writer.write(SOURCE.subarray(0, 10));
  await writer.end(-1);
  await writer.stored();
  expect(seen.noted).toBe(1);
});
