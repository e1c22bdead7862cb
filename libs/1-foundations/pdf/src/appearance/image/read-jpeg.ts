import jpeg from 'jpeg-js';
import { AppearanceInvalid } from '../appearance.js';
import { checkImageLimit } from './image-limits.js';
import { EXIF_LABEL, readOrientation } from './read-orientation.js';
import { damagedImage, type SourceImage } from './source-image.js';

const START_OF_SCAN = 0xda;
const END_OF_IMAGE = 0xd9;
const EXIF = 0xe1;
/** Length and marker. */
const SEGMENT_HEAD = 4;
/** Baseline, extended and progressive: all that PDF viewers decode. */
const FRAMES = [0xc0, 0xc1, 0xc2];
/** Frames, scans, tables, the restart interval, and the JFIF and Adobe segments, which say how to read colour. */
const NEEDED = [...FRAMES, START_OF_SCAN, 0xc4, 0xdb, 0xdd, 0xe0, 0xee];

interface Segment {
  marker: number;
  /** For a scan, the bytes include its entropy-coded data. */
  bytes: Buffer;
}

export function readJpeg(file: Buffer): SourceImage {
  const segments = split(file);
  const [frame, second] = segments.flatMap((it) => (FRAMES.includes(it.marker) ? it.bytes : []));
  const scans = segments.filter(({ marker }) => marker === START_OF_SCAN).length;
  // A decoder would use the size in a second frame header, which has not been checked.
  if (second || scans === 0) throw damagedImage();
  checkImageLimit('scans', scans, `${scans} scans`);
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
  const data = Buffer.concat([
    file.subarray(0, 2),
    ...needed.map(({ bytes }) => bytes),
    Buffer.of(0xff, END_OF_IMAGE),
  ]);
  const exif = segments
    .flatMap(({ marker, bytes }) => (marker === EXIF ? bytes.subarray(SEGMENT_HEAD) : []))
    .find((bytes) => bytes.toString('latin1', 0, EXIF_LABEL.length) === EXIF_LABEL);

  // PDF/A allows CMYK only with a printer's profile, so it becomes RGB.
  const decodeToRgba = (): Buffer =>
    jpeg.decode(data, { maxResolutionInMP: (width * height + 1) / 1e6, maxMemoryUsageInMB: 192 })
      .data;
  return {
    width,
    height,
    orientation: readOrientation(exif),
    content:
      components === 4
        ? { kind: 'pixels', decodeToRgba }
        : { kind: 'jpeg', colours: components === 1 ? 'grey' : 'rgb', data },
  };
}

function split(file: Buffer): Segment[] {
  const segments: Segment[] = [];
  for (let start = 2; file[start] === 0xff;) {
    // Any number of 0xff may pad a marker.
    while (file[start + 1] === 0xff) start++;
    const marker = file.readUInt8(start + 1);
    if (marker === END_OF_IMAGE) return segments;
    const headerEnd = start + 2 + file.readUInt16BE(start + 2);
    const end = marker === START_OF_SCAN ? endOfScan(file, headerEnd) : headerEnd;
    checkImageLimit('segments', segments.push({ marker, bytes: file.subarray(start, end) }));
    start = end;
  }
  throw damagedImage();
}

/** In coded data, 0xff comes only before a zero, a restart marker, or more padding. */
function endOfScan(file: Buffer, start: number): number {
  for (let at = start; at < file.length; at++) {
    if (file[at] !== 0xff) continue;
    const next = file[at + 1] ?? 0;
    if (next !== 0 && next !== 0xff && (next < 0xd0 || next > 0xd7)) return at;
  }
  throw damagedImage();
}
