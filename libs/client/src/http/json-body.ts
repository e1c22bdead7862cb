import { randomUUID } from 'node:crypto';

/** A multiple of 3, so that the slices' base64 joins up without padding. */
const SLICE_BYTES = 48 * 1024;

type Bytes = Uint8Array | ArrayBuffer | Blob;

/**
 * JSON with binary values as base64. They are encoded while being sent, so no file is in memory
 * twice.
 */
export class JsonBody {
  readonly length: number;

  /** @param texts The JSON before, between and after the files. */
  private constructor(
    private readonly texts: Buffer[],
    private readonly files: Buffer[],
  ) {
    this.length =
      texts.reduce((sum, text) => sum + text.length, 0) +
      files.reduce((sum, file) => sum + 4 * Math.ceil(file.length / 3), 0);
  }

  static async of(body: unknown): Promise<JsonBody> {
    const mark = randomUUID();
    const sources: Bytes[] = [];
    // A `JSON.stringify` replacer would see a Buffer only after `toJSON` had turned it into an
    // array of numbers.
    const marked = (value: unknown): unknown => {
      if (isBytes(value)) {
        sources.push(value);
        return mark;
      }
      if (Array.isArray(value)) return value.map(marked);
      if (typeof value !== 'object' || value === null || 'toJSON' in value) return value;
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, marked(item)]));
    };
    const texts = JSON.stringify(marked(body ?? {})).split(mark);
    const files = await Promise.all(sources.map(toBuffer));
    return new JsonBody(
      texts.map((text) => Buffer.from(text)),
      files,
    );
  }

  *chunks(): Generator<Buffer | string> {
    for (const [index, text] of this.texts.entries()) {
      yield text;
      const file = this.files[index];
      for (let at = 0; file && at < file.length; at += SLICE_BYTES) {
        yield file.toString('base64', at, at + SLICE_BYTES);
      }
    }
  }
}

export function isBytes(value: unknown): value is Bytes {
  return value instanceof Uint8Array || value instanceof ArrayBuffer || value instanceof Blob;
}

async function toBuffer(source: Bytes): Promise<Buffer> {
  if (source instanceof ArrayBuffer) return Buffer.from(source);
  return source instanceof Blob
    ? Buffer.from(await source.arrayBuffer())
    : Buffer.from(source.buffer, source.byteOffset, source.byteLength);
}
