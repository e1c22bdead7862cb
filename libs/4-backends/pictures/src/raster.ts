import type sharp from 'sharp';
import type { ResizeOptions, Sharp } from 'sharp';
import { fitInto, type Size } from './resolution.js';

interface Origin {
  /** Width over height, of the picture as it was sent. */
  aspectRatio: number;
  /** It was a JPEG, so lossless compression would gain nothing. */
  isPhoto: boolean;
}

/** The sharper filter suits photos. Around a drawing's edges it leaves ripples, which compress badly. */
export function scalingTo(size: Size, { isPhoto }: Origin): ResizeOptions {
  return { ...size, fit: 'fill', kernel: isPhoto ? 'lanczos3' : 'linear' };
}

/** Upright pixels in 8-bit sRGB with alpha. */
export class Raster {
  constructor(
    private readonly library: typeof sharp,
    private readonly rgba: Buffer,
    readonly size: Size,
    readonly origin: Origin,
  ) {}

  /** Starts a new pipeline. */
  image(): Sharp {
    return this.library(this.rgba, { raw: { ...this.size, channels: 4 } });
  }

  /** A byte for each pixel, or undefined if all are opaque. */
  async alpha(): Promise<Buffer | undefined> {
    const alpha = await this.image().extractChannel('alpha').raw().toBuffer();
    return alpha.equals(Buffer.alloc(alpha.length, 255)) ? undefined : alpha;
  }

  async within(most: Size): Promise<Raster> {
    const size = fitInto(this.size, most);
    if (size.width === this.size.width && size.height === this.size.height) return this;
    const scaled = this.image().resize(scalingTo(size, this.origin));
    return new Raster(this.library, await scaled.raw().toBuffer(), size, this.origin);
  }

  /** Encodes the pixels, and then fewer of them for as long as the result is too large. */
  async encodeWithin<Encoded>(
    mostBytes: number,
    encode: (raster: Raster) => Promise<{ encoded: Encoded; bytes: number }>,
  ): Promise<Encoded> {
    for (let { size } = this; ;) {
      const { encoded, bytes } = await encode(await this.within(size));
      if (bytes <= mostBytes) return encoded;
      const scale = 0.95 * Math.sqrt(mostBytes / bytes);
      size = { width: size.width * scale, height: size.height * scale };
    }
  }
}
