import { AppearanceInvalid } from '../appearance.js';
import { readJpeg } from './read-jpeg.js';
import { readPng } from './read-png.js';
import { checkPixelCount, orDamaged, type SourceImage } from './source-image.js';

const MAX_MIB = 4;
const FORMATS = [
  { signature: '89504e470d0a1a0a', read: readPng },
  { signature: 'ffd8ff', read: readJpeg },
];

export function readImage(file: Buffer): SourceImage {
  const start = file.toString('hex', 0, 8);
  const format = FORMATS.find(({ signature }) => start.startsWith(signature));
  if (!format) throw new AppearanceInvalid('image', 'The image is neither a PNG nor a JPEG.');
  if (file.length > MAX_MIB * 2 ** 20) {
    throw new AppearanceInvalid('image', `The image is larger than ${MAX_MIB} MiB.`);
  }
  const image = orDamaged(() => format.read(file));
  checkPixelCount(image);
  return image;
}
