import { forEachSlice } from '#data';

const OPAQUE = 255;
/** Of 255, on the page. Scaling itself rounds a half-transparent pixel by as much. */
const UNSEEN_LEVELS = 2;

/**
 * Gives a partly transparent pixel the colour of the one above it or before it, if it would look
 * the same on any page. Scaling leaves noise in such pixels, which takes most of a logo's bytes.
 */
export async function evenColours(rgb: Buffer, alpha: Buffer, width: number): Promise<void> {
  const tryColourOf = (other: number, pixel: number): boolean => {
    if (other < 0) return false;
    for (let channel = 0; channel < 3; channel++) {
      const difference = Math.abs(rgb[3 * pixel + channel]! - rgb[3 * other + channel]!);
      if (difference * alpha[pixel]! > UNSEEN_LEVELS * OPAQUE) return false;
    }
    for (let channel = 0; channel < 3; channel++) {
      rgb[3 * pixel + channel] = rgb[3 * other + channel]!;
    }
    return true;
  };
  await forEachSlice(alpha, ({ length }, offset) => {
    for (let pixel = offset; pixel < offset + length; pixel++) {
      // A clear pixel stays, since viewers blend its colour into the edges when they scale.
      if (alpha[pixel] === OPAQUE || alpha[pixel] === 0) continue;
      if (!tryColourOf(pixel - width, pixel)) tryColourOf(pixel - 1, pixel);
    }
  });
}
