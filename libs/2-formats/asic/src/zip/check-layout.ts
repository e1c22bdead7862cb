// Some readers go by a ZIP's central directory, and others by its local headers. These checks make
// sure that both find the same files.
import { type Entry, type LocalFileHeader, parseExtraFields } from 'yauzl';
import { damaged } from '../container-rejected.js';
import { nameIn } from './entry-names.js';

const ENCRYPTED = 1;
const HAS_DESCRIPTOR = 1 << 3;
const IN_ZIP64 = 0xffffffff;
const ZIP64_FIELD = 1;
const MARKS = { descriptor: 0x08074b50, end: 0x06054b50, zip64End: 0x06064b50 };
const END_BYTES = 22;
/** The ZIP64 end record and its locator. */
const ZIP64_END_BYTES = 56 + 20;

export function checkLocalHeader(entry: Entry, local: LocalFileHeader): void {
  const flags = local.generalPurposeBitFlag;
  const fields = parseExtraFields(local.extraField);
  const wide = fields.find(({ id }) => id === ZIP64_FIELD)?.data;
  const sizeOf = (size: number, at: number): number =>
    size === IN_ZIP64 && wide ? Number(wide.readBigUInt64LE(at)) : size;
  const agrees = (stated: number, central: number): boolean =>
    stated === central || (stated === 0 && (flags & HAS_DESCRIPTOR) !== 0);
  const isSame =
    local.fileName.equals(entry.fileNameRaw) &&
    [nameIn(entry.fileNameRaw, entry.extraFields), nameIn(local.fileName, [])].includes(
      nameIn(local.fileName, fields),
    ) &&
    local.compressionMethod === entry.compressionMethod &&
    (flags & ENCRYPTED) === (entry.generalPurposeBitFlag & ENCRYPTED) &&
    agrees(local.crc32, entry.crc32) &&
    agrees(sizeOf(local.uncompressedSize, 0), entry.uncompressedSize) &&
    agrees(sizeOf(local.compressedSize, 8), entry.compressedSize);
  if (!isSame) throw damaged("an entry's two headers disagree");
}

/** @param gap What lies between the entry's data and the next header. */
export function checkGap(entry: Entry, local: LocalFileHeader, gap: Buffer): void {
  const hasDescriptor = (local.generalPurposeBitFlag & HAS_DESCRIPTOR) !== 0;
  if (!hasDescriptor && gap.length === 0) return;
  const isMarked = gap.length % 8 === 0 && gap.length > 0;
  const fields = isMarked && gap.readUInt32LE() === MARKS.descriptor ? gap.subarray(4) : gap;
  if (!hasDescriptor || ![12, 20].includes(fields.length)) throw notContiguous();
  const sizes =
    fields.length === 12
      ? [fields.readUInt32LE(4), fields.readUInt32LE(8)]
      : [fields.readBigUInt64LE(4), fields.readBigUInt64LE(12)].map(Number);
  const isSame =
    fields.readUInt32LE() === entry.crc32 &&
    sizes[0] === entry.compressedSize &&
    sizes[1] === entry.uncompressedSize;
  if (!isSame) throw damaged("an entry's two headers disagree");
}

/** Only the end record may follow the directory's last entry, and it must state the same size. */
export function checkEnd(file: Buffer, directory: { start: number; end: number }): void {
  const size = directory.end - directory.start;
  let end = file.subarray(directory.end);
  const isWide = end.readUInt32LE() === MARKS.zip64End;
  if (isWide) {
    const fits = Number(end.readBigUInt64LE(40)) === size;
    if (!fits || Number(end.readBigUInt64LE(56 + 8)) !== directory.end) throw notContiguous();
    end = end.subarray(ZIP64_END_BYTES);
  }
  const states = (at: number, value: number): boolean =>
    [value, isWide && IN_ZIP64].includes(end.readUInt32LE(at));
  const isLast = end.length === END_BYTES + end.readUInt16LE(20);
  if (end.readUInt32LE() !== MARKS.end || !isLast) throw notContiguous();
  if (!states(12, size) || !states(16, directory.start)) throw notContiguous();
}

export function notContiguous(): Error {
  return damaged('its entries overlap, or it has data that its directory does not list');
}
