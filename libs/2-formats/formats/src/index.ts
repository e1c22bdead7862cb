export { SIGNATURE_FORMATS } from '#asic';
export { SERIALIZATIONS } from '#jades';
export { PROFILE_NAMES } from '#xades';
export * from './choose-format.js';
export * from './drawing.js';
export * from './registry.js';
export { type VerificationContext, verifyDocument } from './verify-document.js';
