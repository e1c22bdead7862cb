export { addValidationData } from './add-validation-data.js';
export { verifyDetached } from './verify-detached.js';
