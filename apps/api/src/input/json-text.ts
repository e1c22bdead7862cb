import { isUtf8 } from 'node:buffer';
import { InvalidField } from '#errors';

const LONGEST_CHARACTER = 4;
const UNFINISHED_ESCAPE = /\\(u[^\\]{0,3})?$/;

/** Turns a JSON body's bytes into pieces of text that end within no character and no escape. */
export class JsonText {
  isEmpty = true;
  private isAtStart = true;
  private restBytes: Buffer = Buffer.alloc(0);
  private restText = '';

  write(piece: Buffer): string {
    this.isEmpty &&= piece.length === 0;
    let text = this.restText + this.decode(piece);
    if (this.isAtStart && text !== '') {
      this.isAtStart = false;
      text = text.replace(/^\ufeff/, '');
    }
    const end = text.length - unfinishedEscapeOf(text);
    this.restText = text.slice(end);
    return text.slice(0, end);
  }

  end(): string {
    if (this.restBytes.length > 0) throw notUtf8();
    return this.restText;
  }

  /** A streaming `TextDecoder` does the same, several times slower. */
  private decode(piece: Buffer): string {
    const bytes = this.restBytes.length > 0 ? Buffer.concat([this.restBytes, piece]) : piece;
    let end = bytes.length;
    while (!isUtf8(bytes.subarray(0, end))) {
      if (bytes.length - --end === LONGEST_CHARACTER) throw notUtf8();
    }
    this.restBytes = Buffer.from(bytes.subarray(end));
    return bytes.toString('utf8', 0, end);
  }
}

/** How many characters at the end are the start of an escape. */
function unfinishedEscapeOf(text: string): number {
  const length = UNFINISHED_ESCAPE.exec(text.slice(-5))?.[0].length ?? 0;
  if (length === 0) return 0;
  let backslashes = 1;
  while (text[text.length - length - backslashes] === '\\') backslashes++;
  return backslashes % 2 === 1 ? length : 0;
}

function notUtf8(): InvalidField {
  return new InvalidField('body', 'must be UTF-8');
}
