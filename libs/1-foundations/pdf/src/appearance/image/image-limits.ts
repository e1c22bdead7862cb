import { AppearanceInvalid } from '../appearance.js';

/** Each is checked from the file's headers, before a pixel is decoded. */
export const IMAGE_LIMITS = {
  /** Decoders pay for each row, however short it is. */
  side: { max: 16_384, unit: 'pixels a side' },
  /** Pixels are held in memory several times over. */
  decodedPixels: { max: 2048 * 2048, unit: 'pixels in a PNG or a CMYK JPEG' },
  /** A photograph that is copied as it is burdens only the viewer. */
  copiedPixels: { max: 5120 * 5120, unit: 'pixels in a JPEG' },
  /** Some writers make a chunk of each row. */
  chunks: { max: 20_000, unit: 'chunks in a PNG' },
  segments: { max: 1024, unit: 'segments in a JPEG' },
  /** Each is a pass over the whole image. A progressive JPEG has about ten. */
  scans: { max: 100, unit: 'scans in a JPEG' },
} as const;

/** `found` says what the image has, where more is known than that it is too much. */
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
