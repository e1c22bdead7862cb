import { TooLarge } from '#errors';
import { Base64Decoder } from './base64.js';
import { BODY_LIMITS } from './input-limits.js';
import type { Sink } from './sink.js';

const PEM_START = '-----BEGIN ';
/** Base64 makes a signature a third longer, and its line ends a little more. */
const MAX_CHARACTERS = 1.5 * BODY_LIMITS.signature;

/** Takes a detached signature in. Base64 is decoded. PEM text and binary data stay as they are. */
export class DetachedSignature implements Sink<string, Buffer> {
  private readonly decoder = new Base64Decoder();
  private readonly given: Buffer[] = [];
  private readonly decoded: Buffer[] = [];
  private length = 0;
  private lastCharacters = '';
  private isPem = false;

  /** @param count Is told of the bytes that stay in memory. */
  constructor(private readonly count: (bytes: number) => void) {}

  get isText(): boolean {
    return this.isPem || this.decoder.isValid;
  }

  write(piece: string): void {
    if ((this.length += piece.length) > MAX_CHARACTERS) throw tooLarge();
    const text = this.lastCharacters + piece;
    this.isPem ||= text.includes(PEM_START);
    this.lastCharacters = text.slice(-PEM_START.length);
    const decoded = this.decoder.write(piece);
    this.count(piece.length + decoded.length);
    this.given.push(Buffer.from(piece, 'latin1'));
    this.decoded.push(decoded);
  }

  end(): Buffer {
    this.decoded.push(this.decoder.end());
    const signature = Buffer.concat(
      this.decoder.isValid && !this.isPem ? this.decoded : this.given,
    );
    if (signature.length > BODY_LIMITS.signature) throw tooLarge();
    return signature;
  }
}

function tooLarge(): TooLarge {
  return new TooLarge('a detached signature', BODY_LIMITS.signature);
}
