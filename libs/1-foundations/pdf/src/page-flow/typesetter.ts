import { formatNumbers } from '../appearance/graphics-syntax.js';
import { FontChooser } from '../appearance/text/fonts/font-chooser.js';
import type { ReadFont } from '../appearance/text/fonts/typeface.js';
import { shapeText, wrapText } from '../appearance/text/lay-out-text.js';
import { spellOutMissing } from '../appearance/text/paragraphs.js';
import { TextPainter } from '../appearance/text/text-painter.js';

/** Blank lines stay with their neighbours, since alone they would take no room. */
const BETWEEN_PARAGRAPHS = /(?<=\S)\n(?=\S)/;
/** Placing a line takes about as long as shaping so many characters. */
const LINE_EFFORT = 10;

export interface SetLine {
  height: number;
  /** Draws it below the origin, and moves the origin down to the next line. */
  content: string;
}

/** Turns one document's texts into lines. Reports repeat themselves, so each text is set once. */
export class Typesetter {
  readonly painter: TextPainter;
  /** In characters shaped. */
  effort = 0;
  private readonly known = new Map<string, SetLine[]>();

  constructor(private readonly font: ReadFont) {
    this.painter = new TextPainter(font);
  }

  set(text: string, size: number, width: number): SetLine[] {
    const lines = text.split(BETWEEN_PARAGRAPHS).flatMap((paragraph) => {
      const key = `${size} ${width} ${paragraph}`;
      if (!this.known.has(key)) this.known.set(key, this.setAnew(paragraph, size, width));
      return this.known.get(key)!;
    });
    this.effort += LINE_EFFORT * lines.length;
    return lines;
  }

  private setAnew(text: string, size: number, width: number): SetLine[] {
    const shown = spellOutMissing(text, new FontChooser(text, this.font));
    this.effort += shown.length;
    return wrapText(shapeText(shown, this.font), { size, width }).map((line) => {
      const drawn = this.painter.draw([line], { x: 0, top: 0, width });
      return {
        height: line.height,
        content: `${drawn} 1 0 0 1 0 ${formatNumbers(-line.height)} cm`,
      };
    });
  }
}
