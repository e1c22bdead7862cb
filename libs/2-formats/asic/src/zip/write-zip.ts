import { createInflateRaw, deflateRawSync } from 'node:zlib';
import { ZipFile } from 'yazl';
import type { BundledFile } from '#pki';
import { FREELY_UNPACKED_BYTES } from '../limits.js';
import type { ZipEntry } from './read-zip.js';

export const MIMETYPE = 'mimetype';

/** Further new files are stored. That bounds the time, and they never count as a ZIP bomb. */
const COMPRESSED_BYTES = FREELY_UNPACKED_BYTES / 4;
/** yazl compresses all buffers at once, and each compressor takes memory. */
const LEAST_COST_BYTES = 2 ** 17;
/** About what a ZIP spends on a file beside its content. */
const HEADER_BYTES = 100;
const SAMPLES = { count: 8, bytes: 4096 };
/** The earliest time that a ZIP can hold, which stands for none. */
const NO_TIME = new Date(1980, 0, 1);

/** ETSI EN 319 162-1, annex A.1: `mimetype` comes first, uncompressed and without extra fields. */
function zipOfType(mediaType: Buffer, mtime: Date): ZipFile {
  const zip = new ZipFile();
  zip.addBuffer(mediaType, MIMETYPE, { compress: false, forceDosTimestamp: true, mtime });
  return zip;
}

export async function writeZip(files: Map<string, ZipEntry>): Promise<Buffer> {
  const now = new Date();
  const zip = zipOfType(files.get(MIMETYPE)!.content, now);
  let room = COMPRESSED_BYTES;
  for (const [name, { content, modified, deflated }] of files) {
    if (name === MIMETYPE) continue;
    const cost = Math.max(content.length, LEAST_COST_BYTES);
    const compress = cost <= room && isWorthCompressing(content);
    if (compress) room -= cost;
    const mtime = modified && modified > NO_TIME ? modified : now;
    const options = { mtime, forceDosTimestamp: true };
    if (!compress && deflated && content.length > 2 * (deflated.length + HEADER_BYTES)) {
      // Stored, such files could make the container many times larger than it came. yazl compresses
      // streams one at a time.
      zip.addReadStreamLazy(name, { ...options, compressionLevel: 1 }, (give) =>
        give(null, createInflateRaw().end(deflated)),
      );
    } else zip.addBuffer(content, name, { ...options, compress });
  }
  zip.end();
  const pieces: Buffer[] = [];
  for await (const piece of zip.outputStream) pieces.push(piece as Buffer);
  return Buffer.concat(pieces);
}

/** Scans, photos and archives do not shrink, and trying takes longer than all else in a signature. */
function isWorthCompressing(content: Buffer): boolean {
  if (content.length < LEAST_COST_BYTES) return true;
  const step = Math.floor(content.length / SAMPLES.count);
  const sample = Buffer.concat(
    Array.from({ length: SAMPLES.count }, (_, at) =>
      content.subarray(at * step).subarray(0, SAMPLES.bytes),
    ),
  );
  return deflateRawSync(sample, { level: 1 }).length < 0.9 * sample.length;
}

/** Reads one file at a time, and only as fast as the ZIP is taken. The same files give the same bytes. */
export async function* streamZip(mediaType: string, files: BundledFile[]): AsyncGenerator<Buffer> {
  const zip = zipOfType(Buffer.from(mediaType), NO_TIME);
  const fail = (error: Error): void => void zip.outputStream.emit('error', error);
  const options = { compress: false, mtime: NO_TIME, forceDosTimestamp: true };
  zip.on('error', fail);
  for (const { name, open } of files) {
    zip.addReadStreamLazy(name, options, (give) => give(null, open().on('error', fail)));
  }
  zip.end();
  yield* zip.outputStream as AsyncIterable<Buffer>;
}
