import { dictOf, PdfName, type PdfValue } from '../syntax/values.js';
import { decimal } from './graphics-syntax.js';

const D65 = [0.9505, 1, 1.089].map(decimal);
const GAMMA = decimal(2.2);
const SRGB_PRIMARIES = [0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505];

/**
 * PDF/A always allows these colour spaces. It allows device colours only with a matching output
 * intent.
 */
const CALIBRATED = {
  grey: [new PdfName('CalGray'), dictOf({ WhitePoint: D65, Gamma: GAMMA })],
  rgb: [
    new PdfName('CalRGB'),
    dictOf({ WhitePoint: D65, Gamma: [GAMMA, GAMMA, GAMMA], Matrix: SRGB_PRIMARIES.map(decimal) }),
  ],
};
const DEVICE = { grey: new PdfName('DeviceGray'), rgb: new PdfName('DeviceRGB') };

export function colourSpace(kind: 'grey' | 'rgb', archival: boolean): PdfValue {
  return (archival ? CALIBRATED : DEVICE)[kind];
}
