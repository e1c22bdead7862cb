import { dictOf, PdfName, PdfStream, type PdfRef } from '../../syntax/values.js';
import type { IncrementalUpdate } from '../../update/incremental-update.js';
import type { Box } from '../appearance.js';
import { colourSpace } from '../colour-spaces.js';
import { flateStream } from '../graphics-syntax.js';
import { alphaOf, coloursOf, coloursOnWhite, stencilOf } from './planes.js';
import { orDamaged, type SourceImage } from './source-image.js';

type Matrix = [number, number, number, number, number, number];

/**
 * For each EXIF orientation, the matrix that turns the stored image upright within the unit square.
 */
const AS_STORED: Matrix = [1, 0, 0, 1, 0, 0];
const UPRIGHT: Partial<Record<number, Matrix>> = {
  2: [-1, 0, 0, 1, 1, 0],
  3: [-1, 0, 0, -1, 1, 1],
  4: [1, 0, 0, -1, 0, 1],
  5: [0, -1, -1, 0, 1, 1],
  6: [0, -1, 1, 0, 0, 1],
  7: [0, 1, 1, 0, 0, 0],
  8: [0, 1, -1, 0, 1, 0],
};

export interface EmbeddedImage {
  ref: PdfRef;
  upright: Matrix;
  /** The aspect ratio (width over height) of the upright image. */
  aspectRatio: number;
}

export function embedImage(
  update: IncrementalUpdate,
  image: SourceImage,
  archival: boolean,
): EmbeddedImage {
  const upright = UPRIGHT[image.orientation] ?? AS_STORED;
  return {
    ref: update.add(imageStream(update, image, archival)),
    upright,
    aspectRatio: upright[0] === 0 ? image.height / image.width : image.width / image.height,
  };
}

/** Draws the image upright, as large as fits, in the middle of the box. */
export function imageMatrix({ upright, aspectRatio }: EmbeddedImage, box: Box): Matrix {
  const width = Math.min(box.width, box.height * aspectRatio);
  const height = width / aspectRatio;
  const x = box.x + (box.width - width) / 2;
  const y = box.y + (box.height - height) / 2;
  const [a, b, c, d, e, f] = upright;
  return [a * width, b * height, c * width, d * height, x + e * width, y + f * height];
}

function imageStream(
  update: IncrementalUpdate,
  { width, height, content }: SourceImage,
  archival: boolean,
): PdfStream {
  const image = {
    Type: new PdfName('XObject'),
    Subtype: new PdfName('Image'),
    Width: width,
    Height: height,
    BitsPerComponent: 8,
  };
  if (content.kind === 'jpeg') {
    const ColorSpace = colourSpace(content.colours, archival);
    const dict = dictOf({ ...image, ColorSpace, Filter: new PdfName('DCTDecode') });
    return new PdfStream(dict, () => content.data);
  }

  const rgba = orDamaged(() => content.decodeToRgba());
  const alpha = alphaOf(rgba);
  const colours = { ...image, ColorSpace: colourSpace('rgb', archival) };
  if (alpha.every((value) => value === 255)) return flateStream(coloursOf(rgba), colours);
  if (!archival) {
    const mask = flateStream(alpha, { ...image, ColorSpace: colourSpace('grey', false) });
    return flateStream(coloursOf(rgba), { ...colours, SMask: update.add(mask) });
  }
  // PDF/A-1 forbids transparency, and in later parts it depends on the page. All parts allow a
  // stencil mask.
  const mask = flateStream(stencilOf(alpha, width), {
    ...image,
    BitsPerComponent: 1,
    ImageMask: true,
  });
  return flateStream(coloursOnWhite(rgba), { ...colours, Mask: update.add(mask) });
}
