import type { Renderer } from '#pdf';
import { Engine } from './engine.js';
import { PdfiumDocument } from './pdfium-document.js';

/**
 * A renderer with memory of its own, so that one file cannot harm the next. It computes without
 * yielding, so use it in a thread. Once `timeLimitMs` have passed, it begins no further work.
 */
export async function loadPdfium({ timeLimitMs = Infinity } = {}): Promise<Renderer> {
  const engine = await Engine.start(timeLimitMs);
  return { open: (file, password = '') => new PdfiumDocument(engine, file, password) };
}
