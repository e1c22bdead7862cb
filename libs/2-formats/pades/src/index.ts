export type { Appearance } from '#pdf';
export type { Stamp, StampFault } from './check-stamp.js';
export { drawSample, type Sample, type SampleOrder } from './draw-sample.js';
export { coveredParts, embedCms } from './embed-cms.js';
export type { PadesOptions, RequestedOptions } from './pades-options.js';
export { prepareDocumentTimestamp, preparePades } from './prepare-pades.js';
export { placeFields } from './place-fields.js';
export { appendValidationData } from './append-validation-data.js';
export { isTimeZone } from './stamp-text.js';
export { pades, type PadesTools } from './pades.js';
export { drawEvidence } from './evidence/draw-evidence.js';
export type { Evidence, EvidencePerson } from './evidence/evidence.js';
export {
  checkValues,
  evidencePdf,
  type FieldOrder,
  listFields,
  planFields,
  type WrittenValue,
} from './form-tasks.js';
