import { AppearanceInvalid } from '../appearance.js';

/** Pixels are held in memory several times over. */
const MAX_DECODED_PIXELS = 2048 * 2048;
/** A photograph that is copied as it is burdens only the viewer. */
const MAX_COPIED_PIXELS = 5120 * 5120;

/** An image whose header has been read. */
export interface SourceImage {
  width: number;
  height: number;
  /** As in EXIF, from 1 to 8. */
  orientation: number;
  content:
    | { kind: 'jpeg'; colours: 'grey' | 'rgb'; data: Buffer }
    | { kind: 'pixels'; decodeToRgba(): Buffer };
}

export function checkPixelCount({ width, height, content }: SourceImage): void {
  if (width === 0 || height === 0) throw damagedImage();
  const max = content.kind === 'jpeg' ? MAX_COPIED_PIXELS : MAX_DECODED_PIXELS;
  if (width * height <= max) return;
  throw new AppearanceInvalid(
    'image',
    `The image has ${width} by ${height} pixels. The limit for its kind is ` +
      `${max.toLocaleString('en-US')} in all.`,
  );
}

export function damagedImage(): AppearanceInvalid {
  return new AppearanceInvalid('image', 'The image is damaged or cut off.');
}

/** Decoders and buffers throw errors of every kind at bad input. */
export function orDamaged<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof AppearanceInvalid ? error : damagedImage();
  }
}
