export { asice, type AsicOptions, asics } from './asic.js';
export { SIGNATURE_FORMATS } from './kinds.js';
