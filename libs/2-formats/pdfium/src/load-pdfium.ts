import type { Renderer } from '#pdf';
import { Engine } from './engine.js';
import { PdfiumDocument } from './pdfium-document.js';

/**
 * Creates a renderer with its own memory, so that one file cannot affect the next. It blocks while
 * it draws, so use it in a thread. After `timeLimitMs` it starts no new call. Only ending the
 * thread stops a call that is already running.
 */
export async function loadPdfium({ timeLimitMs = Infinity } = {}): Promise<Renderer> {
  const engine = await Engine.start(timeLimitMs);
  return { open: (file, password = '') => new PdfiumDocument(engine, file, password) };
}
