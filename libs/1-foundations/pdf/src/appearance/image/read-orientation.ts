/** The prefix of EXIF data in a JPEG. Some writers add it in a PNG too. */
export const EXIF_LABEL = 'Exif\0\0';
const ORIENTATION_TAG = 0x0112;
const ENTRY_LENGTH = 12;

/** The orientation in EXIF data, from 1 to 8. As in viewers, a missing or malformed one is 1. */
export function readOrientation(exif: Buffer | undefined): number {
  const isLabelled = exif?.toString('latin1', 0, EXIF_LABEL.length) === EXIF_LABEL;
  const tiff = exif?.subarray(isLabelled ? EXIF_LABEL.length : 0);
  const order = tiff?.toString('latin1', 0, 4);
  if (!tiff || (order !== 'II*\0' && order !== 'MM\0*')) return 1;
  const read = (at: number, length: number): number => {
    if (at + length > tiff.length) return 0;
    return order === 'II*\0' ? tiff.readUIntLE(at, length) : tiff.readUIntBE(at, length);
  };

  const directory = read(4, 4);
  for (let index = 0, count = read(directory, 2); index < count; index++) {
    const entry = directory + 2 + index * ENTRY_LENGTH;
    if (read(entry, 2) !== ORIENTATION_TAG) continue;
    const orientation = read(entry + 8, 2);
    return orientation >= 1 && orientation <= 8 ? orientation : 1;
  }
  return 1;
}
