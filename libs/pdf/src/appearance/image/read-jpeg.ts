import { imageMeta } from 'image-meta';
import jpeg from 'jpeg-js';
import { AppearanceInvalid } from '../appearance.js';
import { damagedImage, type SourceImage } from './source-image.js';

const START_OF_SCAN = 0xda;
const END_OF_IMAGE = Buffer.of(0xff, 0xd9);
/** Baseline, extended and progressive: all that PDF viewers decode. */
const FRAMES = [0xc0, 0xc1, 0xc2];
/** Frames, tables, the restart interval, and the JFIF and Adobe segments, which say how to read colour. */
const NEEDED = [...FRAMES, 0xc4, 0xdb, 0xdd, 0xe0, 0xee];
const MAX_SEGMENTS = 1024;

interface Segment {
  marker: number;
  bytes: Buffer;
}

export function readJpeg(file: Buffer): SourceImage {
  const { segments, scans } = split(file);
  const frame = segments.find(({ marker }) => FRAMES.includes(marker))?.bytes;
  const components = frame?.[9] ?? 0;
  if (frame?.[4] !== 8 || ![1, 3, 4].includes(components)) {
    throw new AppearanceInvalid(
      'image',
      'PDF viewers cannot show this kind of JPEG. Save it as a baseline or progressive one of 8 bits.',
    );
  }
  const height = frame.readUInt16BE(5);
  const width = frame.readUInt16BE(7);
  // A photograph's metadata, such as where it was taken, stays out of the signed file.
  const needed = segments.filter(({ marker }) => NEEDED.includes(marker));
  const data = Buffer.concat([file.subarray(0, 2), ...needed.map(({ bytes }) => bytes), scans]);

  // PDF/A allows CMYK only with a printer's profile, so it becomes RGB.
  const decodeToRgba = (): Buffer =>
    jpeg.decode(data, { maxResolutionInMP: (width * height + 1) / 1e6, maxMemoryUsageInMB: 192 })
      .data;
  return {
    width,
    height,
    orientation: imageMeta(file).orientation ?? 1,
    content:
      components === 4
        ? { kind: 'pixels', decodeToRgba }
        : { kind: 'jpeg', colours: components === 1 ? 'grey' : 'rgb', data },
  };
}

function split(file: Buffer): { segments: Segment[]; scans: Buffer } {
  const segments: Segment[] = [];
  for (let start = 2; segments.length < MAX_SEGMENTS;) {
    // Any number of 0xff may pad a marker.
    while (file[start] === 0xff && file[start + 1] === 0xff) start++;
    if (file[start] !== 0xff) break;
    const marker = file.readUInt8(start + 1);
    if (marker === START_OF_SCAN) {
      const end = file.indexOf(END_OF_IMAGE, start);
      if (end < 0) break;
      return { segments, scans: file.subarray(start, end + END_OF_IMAGE.length) };
    }
    const end = start + 2 + file.readUInt16BE(start + 2);
    segments.push({ marker, bytes: file.subarray(start, end) });
    start = end;
  }
  throw damagedImage();
}
