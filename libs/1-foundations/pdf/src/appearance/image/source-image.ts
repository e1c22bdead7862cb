import { AppearanceInvalid } from '../appearance.js';
import { checkImageLimit } from './image-limits.js';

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
  const found = `${width} by ${height} pixels`;
  checkImageLimit('side', Math.max(width, height), found);
  checkImageLimit(
    content.kind === 'jpeg' ? 'copiedPixels' : 'decodedPixels',
    width * height,
    found,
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
