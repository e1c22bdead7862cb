export { APPEARANCE_FONT, checkAppearance, type Appearance } from '#pdf';
export { embedCms } from './embed-cms.js';
export type { PadesOptions } from './pades-options.js';
export { prepareDocumentTimestamp, preparePades, type PreparedPades } from './prepare-pades.js';
export { appendValidationData } from './append-validation-data.js';
export { verifyPdf } from './verify-pdf.js';
