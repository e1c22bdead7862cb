import { isUtf8 } from 'node:buffer';
import { type ExtraField, getFileNameLowLevel, validateFileName } from 'yauzl';
import { damaged } from '../container-rejected.js';

const UTF8_FLAG = 1 << 11;

/** ASiC demands UTF-8, and some writers use it without setting the ZIP's flag. */
export function nameIn(raw: Buffer, extraFields: ExtraField[]): string {
  const isUnicode = isUtf8(raw);
  const decode = (fields: ExtraField[]): string =>
    getFileNameLowLevel(isUnicode ? UTF8_FLAG : 0, raw, fields, false);
  const name = decode(extraFields);
  // Only some readers know the field that holds a Unicode name.
  const isAscii = raw.every((byte) => byte < 0x80);
  if (isAscii && name !== decode([])) throw damaged('an entry has two names');
  if (!name || name.includes('\0') || validateFileName(name) !== null) {
    throw damaged("an entry's name is empty, or leads out of the container");
  }
  return name;
}
