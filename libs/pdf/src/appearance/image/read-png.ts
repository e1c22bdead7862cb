import { inflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { damagedImage, type SourceImage } from './source-image.js';

const SIGNATURE_LENGTH = 8;
/** Length, type and checksum. */
const CHUNK_FRAME = 12;
/** By colour type. */
const CHANNELS = [1, 0, 3, 1, 2, 0, 4];

export function readPng(file: Buffer): SourceImage {
  if (file.toString('latin1', 12, 16) !== 'IHDR' || !file.includes('IEND')) throw damagedImage();
  const width = file.readUInt32BE(16);
  const height = file.readUInt32BE(20);
  const bitsPerPixel = file.readUInt8(24) * (CHANNELS[file.readUInt8(25)] ?? 0);

  function decodeToRgba(): Buffer {
    const { data, end } = readChunks(file);
    // pngjs inflates an interlaced image without bound, and fills up a short one with whatever
    // the process's memory held. Interlacing adds less than four bytes a row.
    const size = height * (1 + Math.ceil((width * bitsPerPixel) / 8));
    const { length } = inflateSync(data, { maxOutputLength: size + 4 * height + 16 });
    if (length < size) throw damagedImage();
    return PNG.sync.read(file.subarray(0, end)).data;
  }

  return { width, height, orientation: 1, content: { kind: 'pixels', decodeToRgba } };
}

function readChunks(file: Buffer): { data: Buffer; end: number } {
  const parts: Buffer[] = [];
  for (let start = SIGNATURE_LENGTH; ;) {
    const end = start + CHUNK_FRAME + file.readUInt32BE(start);
    const type = file.toString('latin1', start + 4, start + 8);
    if (type === 'IEND') return { data: Buffer.concat(parts), end };
    if (type === 'IDAT') parts.push(file.subarray(start + 8, end - 4));
    // pngjs would take a second header's size, which nothing has checked.
    if (type === 'IHDR' && start !== SIGNATURE_LENGTH) throw damagedImage();
    start = end;
  }
}
