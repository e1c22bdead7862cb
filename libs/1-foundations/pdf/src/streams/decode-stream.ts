import type { Budget } from '../budget.js';
import { checkLimit } from '../limits.js';
import { damaged } from '../pdf-rejected.js';
import { decodeHex } from '../syntax/strings.js';
import { isCount, nameOf, type PdfStream, type PdfValue, type Resolve } from '../syntax/values.js';
import { decodeAscii85, decodeFlate, decodeLzw, decodeRunLength } from './filters.js';
import { undoPrediction } from './predictors.js';

type Setting = (key: string, fallback: number) => number;

/**
 * Decodes the general-purpose filters. Image filters do not belong on structural streams, and are
 * refused.
 */
export function decodeStream(stream: PdfStream, resolve: Resolve, budget: Budget): Buffer {
  const filters = listOf(resolve(stream.dict.get('Filter')));
  const allSettings = listOf(resolve(stream.dict.get('DecodeParms')));
  checkLimit('filters', filters.length);
  return filters.reduce<Buffer>((data, filter, index) => {
    const settings = resolve(allSettings[index]);
    const setting: Setting = (key, fallback) => {
      const value = settings instanceof Map ? resolve(settings.get(key)) : null;
      return isCount(value) ? value : fallback;
    };
    const decoded = decode(nameOf(resolve(filter)), data, setting, budget);
    budget.spend('decodedBytes', decoded.length);
    return undoPrediction(decoded, {
      predictor: setting('Predictor', 1),
      colors: setting('Colors', 1),
      bitsPerComponent: setting('BitsPerComponent', 8),
      columns: setting('Columns', 1),
    });
  }, stream.data());
}

function decode(
  filter: string | undefined,
  data: Buffer,
  setting: Setting,
  budget: Budget,
): Buffer {
  switch (filter) {
    case 'FlateDecode':
      return decodeFlate(data, budget);
    case 'LZWDecode':
      return decodeLzw(data, budget, setting('EarlyChange', 1) === 0 ? 0 : 1);
    case 'ASCII85Decode':
      return decodeAscii85(data, budget);
    case 'ASCIIHexDecode':
      return decodeHex(data.includes('>') ? data.subarray(0, data.indexOf('>')) : data);
    case 'RunLengthDecode':
      return decodeRunLength(data, budget);
    case 'Crypt':
      // The document has decrypted the data already.
      return data;
    default:
      throw damaged('its structure is stored with an unknown filter');
  }
}

function listOf(value: PdfValue): PdfValue[] {
  if (value === null) return [];
  return Array.isArray(value) ? value : [value];
}
