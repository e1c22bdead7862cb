import { AppearanceInvalid } from '../appearance.js';

/** Each is checked from the file's headers, before a pixel is decoded. */
export const IMAGE_LIMITS = {
  /** Decoding has a cost for each row, however short the row is. */
  side: { max: 16_384, unit: 'pixels a side' },
  /** Pixels are held in memory several times over. */
  decodedPixels: { max: 2048 * 2048, unit: 'pixels in a PNG or a CMYK JPEG' },
  /** A photograph that is embedded without decoding costs only the viewer memory. */
  copiedPixels: { max: 5120 * 5120, unit: 'pixels in a JPEG' },
  /** Some writers put each row in a chunk of its own. */
  chunks: { max: 20_000, unit: 'chunks in a PNG' },
  segments: { max: 1024, unit: 'segments in a JPEG' },
  /** Each scan is a pass over the whole image. A progressive JPEG has about ten. */
  scans: { max: 100, unit: 'scans in a JPEG' },
} as const;

/** `found` is the image's actual value, if it is known. */
export function checkImageLimit(
  limit: keyof typeof IMAGE_LIMITS,
  amount: number,
  found = 'too many parts',
): void {
  const { max, unit } = IMAGE_LIMITS[limit];
  if (amount <= max) return;
  throw new AppearanceInvalid(
    'image',
    `The image has ${found}. The limit is ${max.toLocaleString('en-US')} ${unit}.`,
  );
}
