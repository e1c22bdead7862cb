import { flateStream } from '../appearance/graphics-syntax.js';
import { FontChooser } from '../appearance/text/fonts/font-chooser.js';
import type { ReadFont } from '../appearance/text/fonts/typeface.js';
import { shapeText, wrapText } from '../appearance/text/lay-out-text.js';
import { spellOutMissing } from '../appearance/text/paragraphs.js';
import { TextPainter } from '../appearance/text/text-painter.js';
import { dictOf, PdfName } from '../syntax/values.js';
import { NewDocument } from './new-document.js';

const TEXT_SIZE = 11;

/** A PDF of one page, which has only these words. They start at `x` and `y` from its top left. */
export function samplePage(
  { width, height }: { width: number; height: number },
  { text, x, y }: { text: string; x: number; y: number },
  font: ReadFont,
): Buffer {
  const painter = new TextPainter(font);
  const shown = spellOutMissing(text, new FontChooser(text, font));
  const room = { x, width: width - x, top: height - y };
  const lines = wrapText(shapeText(shown, font), { size: TEXT_SIZE, width: room.width });

  const file = new NewDocument();
  const Contents = file.add(flateStream(painter.draw(lines, room)));
  const Resources = dictOf({ Font: painter.embedFonts(file) });
  const tree = dictOf({ Type: new PdfName('Pages'), Count: 1 });
  const Parent = file.add(tree);
  const MediaBox = [0, 0, width, height];
  const page = dictOf({ Type: new PdfName('Page'), Parent, Resources, MediaBox, Contents });
  tree.set('Kids', [file.add(page)]);
  const catalog = dictOf({ Type: new PdfName('Catalog'), Pages: Parent });
  return file.write(file.add(catalog), file.add(dictOf({})));
}
