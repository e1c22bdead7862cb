export { signPdf, type PadesOptions } from './sign-pdf.js';
