export { addValidationData } from './add-validation-data.js';
export { cades } from './cades.js';
