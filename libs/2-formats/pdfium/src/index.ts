export { loadPdfium } from './load-pdfium.js';
