import { AppearanceInvalid, type Appearance, type AppearanceFault } from './appearance.js';
import { readImage } from './image/read-image.js';
import { openFont, toParagraphs } from './text/paragraphs.js';

/** Runs the checks that need neither the document nor decoded pixels. */
export function checkAppearance(
  { text, image }: Appearance,
  font: Buffer,
): AppearanceFault | undefined {
  try {
    if (text) toParagraphs(text, openFont(font));
    if (image) readImage(image);
    return undefined;
  } catch (error) {
    if (error instanceof AppearanceInvalid) return { field: error.field, message: error.message };
    throw error;
  }
}
