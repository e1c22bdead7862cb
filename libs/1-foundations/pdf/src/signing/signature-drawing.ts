import { AppearanceInvalid } from '../appearance/appearance.js';
import { checkAppearance } from '../appearance/check-appearance.js';
import { MIN_TEXT_SIZE, prepareDrawing, type Frame } from '../appearance/draw-appearance.js';
import { BudgetExceeded } from '../budget.js';
import type { PdfRef } from '../syntax/values.js';
import type { IncrementalUpdate } from '../update/incremental-update.js';
import { claims } from './claimed-standards.js';
import type { SignaturePlan } from './signature-plan.js';

export function prepareSignatureDrawing(
  update: IncrementalUpdate,
  { appearance: { text, image } = {}, defaultText, font }: SignaturePlan,
): (frame: Frame) => PdfRef {
  const { document } = update;
  if (document.budget.size === 'quick') throw new BudgetExceeded();
  if (!font) throw new TypeError('A visible signature needs the font.');
  const isDefault = !text?.trim() && !image;
  const fault = isDefault && checkAppearance({ text: defaultText }, font);
  if (fault) {
    throw new AppearanceInvalid(
      'text',
      `The signer's name, which a visible signature shows by default, cannot be drawn. ${fault.message} ` +
        'Give appearance.text in other characters, or the name as appearance.image.',
    );
  }
  return prepareDrawing(update, {
    text: isDefault ? defaultText : (text ?? ''),
    // Default text, which the caller did not choose, must not prevent signing a small field.
    minTextSize: isDefault ? 0 : MIN_TEXT_SIZE,
    image,
    font,
    archival: claims(document, 'PDF/A'),
  });
}
