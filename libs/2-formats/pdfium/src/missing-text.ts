import type { Area } from '#pdf';
import type { Engine } from './engine.js';

/** From fpdf_edit.h. The OCR text of a scan uses this render mode. */
const INVISIBLE = 3;
/** PDFium's built-in fonts cover these characters. System fonts are not available. */
const BUILT_IN = /[\0-\u036f\u2000-\u2bff\ufb00-\ufb06\s]/u;
/** Device coordinates are whole numbers, so they are asked for at this scale. */
const PRECISION = 16;

/** The characters whose font the file does not embed, and for which PDFium has none. */
export function missingTextOf(engine: Engine, page: number): Area[] {
  // Four floats for a character's box, and two integers for a point.
  const out = engine.store(new Uint8Array(24));
  return engine.run((api) => {
    const memory = (): DataView => new DataView(engine.heap.buffer, out);
    const width = Math.round(PRECISION * api.FPDF_GetPageWidthF(page));
    const height = Math.round(PRECISION * api.FPDF_GetPageHeightF(page));
    const displayed = (x: number, y: number): [number, number] => {
      api.FPDF_PageToDevice(page, 0, 0, width, height, 0, x, y, out + 16, out + 20);
      return [memory().getInt32(16, true) / PRECISION, memory().getInt32(20, true) / PRECISION];
    };
    const text = api.FPDFText_LoadPage(page);
    const areas: Area[] = [];
    for (let index = 0, count = api.FPDFText_CountChars(text); index < count; index++) {
      if (BUILT_IN.test(String.fromCharCode(api.FPDFText_GetUnicode(text, index)))) continue;
      const object = api.FPDFText_GetTextObject(text, index);
      if (!object || api.FPDFTextObj_GetTextRenderMode(object) === INVISIBLE) continue;
      if (api.FPDFFont_GetIsEmbedded(api.FPDFTextObj_GetFont(object)) === 1) continue;
      api.FPDFText_GetLooseCharBox(text, index, out);
      const side = (number: number): number => memory().getFloat32(4 * number, true);
      const [[x1, y1], [x2, y2]] = [displayed(side(0), side(1)), displayed(side(2), side(3))];
      const size = { width: Math.abs(x2 - x1), height: Math.abs(y2 - y1) };
      areas.push({ x: Math.min(x1, x2), y: Math.min(y1, y2), ...size });
    }
    api.FPDFText_ClosePage(text);
    engine.free(out);
    return areas;
  });
}
