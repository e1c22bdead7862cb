import type { WrappedPdfiumModule } from '@embedpdf/pdfium';
import type { Medium } from '#pdf';

/** From fpdf_annot.h. */
const WIDGET = 20;
const FLAGS = { hidden: 2, print: 4, noView: 32 };

export interface Widget {
  handle: number;
  shows: Record<Medium, boolean>;
}

/** This build of PDFium draws a page without its widgets. The caller closes their handles. */
export function widgetsOf(api: WrappedPdfiumModule, page: number): Widget[] {
  return Array.from({ length: api.FPDFPage_GetAnnotCount(page) }).flatMap((_, index) => {
    const handle = api.FPDFPage_GetAnnot(page, index);
    const flags = api.FPDFAnnot_GetFlags(handle);
    if (api.FPDFAnnot_GetSubtype(handle) !== WIDGET || flags & FLAGS.hidden) {
      api.FPDFPage_CloseAnnot(handle);
      return [];
    }
    return { handle, shows: { screen: !(flags & FLAGS.noView), paper: !!(flags & FLAGS.print) } };
  });
}
