import type { Sharp } from 'sharp';
import { checkScans, withoutCompressedText } from './file-parts.js';
import { loadSharp } from './load-sharp.js';
import { kindFault, kindOf } from './picture-file.js';
import { damaged, pastLimit, PICTURE_LIMITS, PictureRefused } from './picture-limits.js';
import { Raster, scalingTo } from './raster.js';
import { fitInto, type Size } from './resolution.js';

/** A picture whose header has been read and found within the limits. */
export interface SourcePicture {
  pixels: number;
  decode(most: Size): Promise<Raster>;
}

export async function openPicture(file: Buffer): Promise<SourcePicture> {
  const fault = kindFault(file);
  if (fault) throw new PictureRefused(fault);
  const isJpeg = kindOf(file) === 'JPEG';
  const sharp = await loadSharp();
  // Many cameras write files that the decoder warns about, and that every viewer shows.
  const image = sharp(isJpeg ? file : withoutCompressedText(file), {
    failOn: 'error',
    limitInputPixels: false,
    autoOrient: true,
  });
  const { autoOrient: size, isProgressive, depth } = await orDamaged(image.metadata());
  checkSize(size);
  if (isJpeg && isProgressive) await checkScans(file);
  // Otherwise sharp converts 16-bit colours that have a profile to Display P3, and not to sRGB.
  if (depth === 'ushort') image.pipelineColourspace('srgb');

  return {
    pixels: size.width * size.height,
    async decode(most) {
      const target = fitInto(size, most);
      const origin = { aspectRatio: size.width / size.height, isPhoto: isJpeg };
      const rgba = await orDamaged(toRgba(image.clone().resize(scalingTo(target, origin))));
      return new Raster(sharp, rgba, target, origin);
    },
  };
}

function toRgba(image: Sharp): Promise<Buffer> {
  return image.toColourspace('srgb').ensureAlpha().raw().toBuffer();
}

function checkSize({ width, height }: Size): void {
  const { side, pixels } = PICTURE_LIMITS;
  const found = `${width} by ${height} pixels`;
  if (Math.max(width, height) > side) throw pastLimit(found, side, 'pixels a side');
  if (width * height > pixels) throw pastLimit(found, pixels, 'pixels');
}

/** The decoder's errors have no codes. */
function orDamaged<Result>(reading: Promise<Result>): Promise<Result> {
  return reading.catch(() => Promise.reject(damaged()));
}
