/** A stencil lets the page show through where the image is less opaque than this. */
const FAINT = 32;

export function alphaOf(rgba: Buffer): Uint8Array {
  return new Uint8Array(rgba.length / 4).map((_, pixel) => rgba[4 * pixel + 3] ?? 0);
}

export function coloursOf(rgba: Buffer): Uint8Array {
  return mapColours(rgba, (colour) => colour);
}

/** The colours as they look on white paper. */
export function coloursOnWhite(rgba: Buffer): Uint8Array {
  return mapColours(rgba, (colour, alpha) => 255 - Math.round(((255 - colour) * alpha) / 255));
}

/** A bit for each pixel, set where nothing is painted. Rows begin on whole bytes. */
export function stencilOf(alpha: Uint8Array, width: number): Uint8Array {
  const rowBytes = Math.ceil(width / 8);
  const bits = new Uint8Array(rowBytes * (alpha.length / width));
  alpha.forEach((value, pixel) => {
    if (value >= FAINT) return;
    const column = pixel % width;
    const index = Math.floor(pixel / width) * rowBytes + (column >> 3);
    bits[index] = (bits[index] ?? 0) | (0x80 >> (column % 8));
  });
  return bits;
}

function mapColours(rgba: Buffer, map: (colour: number, alpha: number) => number): Uint8Array {
  const rgb = new Uint8Array((rgba.length / 4) * 3);
  for (let from = 0, to = 0; from < rgba.length; from += 4) {
    const alpha = rgba[from + 3] ?? 0;
    for (let channel = 0; channel < 3; channel++) rgb[to++] = map(rgba[from + channel] ?? 0, alpha);
  }
  return rgb;
}
