export { type VerificationContext, verifyDocument } from './verify-document.js';
