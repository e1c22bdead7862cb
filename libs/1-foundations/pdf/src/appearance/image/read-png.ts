import { inflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { checkImageLimit } from './image-limits.js';
import { readOrientation } from './read-orientation.js';
import { damagedImage, type SourceImage } from './source-image.js';

const SIGNATURE_LENGTH = 8;
/** Length, type and checksum. */
const CHUNK_FRAME = 12;
const COLOUR_TYPES: Partial<Record<number, { channels: number; depths: number[] }>> = {
  0: { channels: 1, depths: [1, 2, 4, 8, 16] },
  2: { channels: 3, depths: [8, 16] },
  3: { channels: 1, depths: [1, 2, 4, 8] },
  4: { channels: 2, depths: [8, 16] },
  6: { channels: 4, depths: [8, 16] },
};
/** None, and Adam7. */
const INTERLACINGS = [0, 1];

interface Chunk {
  type: string;
  data: Buffer;
}

export function readPng(file: Buffer): SourceImage {
  const { chunks, end } = readChunks(file);
  const all = (type: string): Buffer[] => chunks.flatMap((it) => (it.type === type ? it.data : []));
  const [header, second] = all('IHDR');
  // pngjs would use the size in a second header, which has not been checked.
  if (!header || second || chunks[0]?.type !== 'IHDR') throw damagedImage();
  const width = header.readUInt32BE(0);
  const height = header.readUInt32BE(4);
  const depth = header.readUInt8(8);
  const colours = COLOUR_TYPES[header.readUInt8(9)];
  if (!colours?.depths.includes(depth) || !INTERLACINGS.includes(header.readUInt8(12))) {
    throw damagedImage();
  }
  const size = height * (1 + Math.ceil((width * depth * colours.channels) / 8));

  function decodeToRgba(): Buffer {
    // pngjs inflates an interlaced image without a limit, and pads a short one with uninitialized
    // memory. Interlacing adds less than four bytes per row.
    const maxOutputLength = size + 4 * height + 16;
    const { length } = inflateSync(Buffer.concat(all('IDAT')), { maxOutputLength });
    if (length < size) throw damagedImage();
    return PNG.sync.read(file.subarray(0, end)).data;
  }

  const orientation = readOrientation(all('eXIf')[0]);
  return { width, height, orientation, content: { kind: 'pixels', decodeToRgba } };
}

function readChunks(file: Buffer): { chunks: Chunk[]; end: number } {
  const chunks: Chunk[] = [];
  for (let start = SIGNATURE_LENGTH; ;) {
    const end = start + CHUNK_FRAME + file.readUInt32BE(start);
    const type = file.toString('latin1', start + 4, start + 8);
    if (type === 'IEND') return { chunks, end };
    checkImageLimit('chunks', chunks.push({ type, data: file.subarray(start + 8, end - 4) }));
    start = end;
  }
}
