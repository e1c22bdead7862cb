import { promisify } from 'node:util';
import { deflate as deflateWithCallback } from 'node:zlib';
import type { Sharp } from 'sharp';
import { forEachSlice, KIB } from '#data';
import { packPicture, type StampPicture } from '#pdf';
import { evenColours } from './even-colours.js';
import { PictureFile } from './picture-file.js';
import type { Raster } from './raster.js';

/** With the objects around the streams, a signed file grows by less than 400 KB. */
const MAX_STREAM_BYTES = 380_000;
/** Colours stay lossless if that takes no more than this, or than twice their JPEG. */
const CHEAP_BYTES = 32 * KIB;
/** Full colour resolution keeps coloured lettering sharp. */
const JPEG = { quality: 88, chromaSubsampling: '4:4:4' };
/** A stencil lets the page show through where the image is less opaque than this. */
const FAINT = 32;

const deflate = promisify(deflateWithCallback);

/** A packed `StampPicture`. */
export async function encodeForStamp(source: Raster): Promise<Buffer> {
  const picture = await source.encodeWithin(MAX_STREAM_BYTES, async (raster) => {
    const encoded = await toStampPicture(raster);
    const { colours, transparency: it } = encoded;
    const archival = it ? it.coloursOnWhite.length + it.stencil.length : 0;
    return { encoded, bytes: Math.max(colours.length + (it?.alpha.length ?? 0), archival) };
  });
  return packPicture(picture);
}

/** A small PNG or JPEG. */
export function encodeAsFile(source: Raster, mostBytes = PictureFile.SMALL_BYTES): Promise<Buffer> {
  return source.encodeWithin(mostBytes, async (raster) => {
    let encoded: Buffer | undefined = raster.origin.isPhoto
      ? undefined
      : await raster.image().png().toBuffer();
    if (!encoded || (encoded.length > mostBytes && !(await raster.alpha()))) {
      encoded = await toJpeg(raster.image());
    }
    return { encoded, bytes: encoded.length };
  });
}

async function toStampPicture(raster: Raster): Promise<StampPicture> {
  const { size, origin } = raster;
  const jpeg = await toJpeg(raster.image());
  const alpha = await raster.alpha();
  const flate = origin.isPhoto ? undefined : await toFlate(raster.image(), alpha);
  const isLossless = flate && flate.length <= Math.max(CHEAP_BYTES, 2 * jpeg.length);
  const onWhite = raster.image().flatten({ background: 'white' });
  return {
    ...size,
    aspectRatio: origin.aspectRatio,
    filter: isLossless ? 'FlateDecode' : 'DCTDecode',
    colours: isLossless ? flate : jpeg,
    transparency: alpha && {
      alpha: await deflate(alpha),
      coloursOnWhite: await (isLossless ? toFlate(onWhite) : toJpeg(onWhite)),
      stencil: await deflate(await stencilOf(alpha, size.width)),
    },
  };
}

function toJpeg(image: Sharp): Promise<Buffer> {
  return image.removeAlpha().jpeg(JPEG).toBuffer();
}

async function toFlate(image: Sharp, alpha?: Buffer): Promise<Buffer> {
  const { data, info } = await image.removeAlpha().raw().toBuffer({ resolveWithObject: true });
  if (alpha) await evenColours(data, alpha, info.width);
  return deflate(data);
}

/** Rows begin on whole bytes. */
async function stencilOf(alpha: Buffer, width: number): Promise<Buffer> {
  const rowBytes = Math.ceil(width / 8);
  const bits = Buffer.alloc(rowBytes * (alpha.length / width));
  await forEachSlice(alpha, ({ length }, offset) => {
    for (let pixel = offset; pixel < offset + length; pixel++) {
      if (alpha[pixel]! >= FAINT) continue;
      const column = pixel % width;
      bits[Math.floor(pixel / width) * rowBytes + (column >> 3)]! |= 0x80 >> (column % 8);
    }
  });
  return bits;
}
