export { AppearanceInvalid, type Appearance } from './appearance/appearance.js';
export { checkAppearance } from './appearance/check-appearance.js';
export {
  isPackedPicture,
  packPicture,
  type StampPicture,
} from './appearance/image/stamp-picture.js';
export { textFits } from './appearance/draw-appearance.js';
export type { ReadFont } from './appearance/text/fonts/typeface.js';
export { shapeText, wrapText } from './appearance/text/lay-out-text.js';
export { isLightText } from './appearance/text/stamp-limits.js';
export { BudgetExceeded } from './budget.js';
export { PdfDocument } from './document.js';
export { CoverFinder, type Covering, type Place } from './inspect/covering/find-covered.js';
export * from './inspect/covering/renderer.js';
export type * from './inspect/found-signature.js';
export { inspectSignatures } from './inspect/inspect-signatures.js';
export { PdfRejected } from './pdf-rejected.js';
export * from './placement/placement.js';
export { type PlacementTools, resolvePlacements } from './placement/resolve-placements.js';
export { hasField } from './signing/choose-field.js';
export type { EmptyField } from './signing/signature-plan.js';
export type { Certification } from './signing/field-lock.js';
export {
  prepareSignature,
  prepareTimestamp,
  type PreparedSignature,
} from './signing/prepare-signature.js';
export type { StampText } from './signing/signature-plan.js';
export { decodeStream } from './streams/decode-stream.js';
export type { ByteSource } from './syntax/bytes.js';
export { dateString, textString } from './syntax/text.js';
export { dictOf, PdfName, PdfRef, PdfStream, type PdfDict } from './syntax/values.js';
export { IncrementalUpdate } from './update/incremental-update.js';
export { checkValue } from './forms/check-value.js';
export * from './forms/field-types.js';
export { checkUncovered } from './forms/plan/check-uncovered.js';
export { listForm } from './forms/list-form.js';
export { planForm } from './forms/plan/plan-form.js';
export { PageFlow } from './page-flow/page-flow.js';
export { samplePage } from './page-flow/sample-page.js';
