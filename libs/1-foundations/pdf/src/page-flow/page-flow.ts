import { flateStream, formatNumbers } from '../appearance/graphics-syntax.js';
import type { ReadFont } from '../appearance/text/fonts/typeface.js';
import { heightOf } from '../appearance/text/lay-out-text.js';
import { dateString, textString } from '../syntax/text.js';
import { dictOf, PdfName } from '../syntax/values.js';
import { NewDocument } from './new-document.js';
import { type SetLine, Typesetter } from './typesetter.js';

/** A4. All lengths are in points. */
const PAGE = { width: 595, height: 842 };
const MARGIN = 50;
const BOTTOM = 64;
const WIDTH = PAGE.width - 2 * MARGIN;
const BODY_SIZE = 9;
/** `kept` must fit below a heading, so that it does not end a page. A lower heading may follow it. */
const HEADINGS = {
  1: { size: 18, above: 0, kept: 48 },
  2: { size: 13, above: 18, kept: 84 },
  3: { size: 10.5, above: 10, kept: 48 },
};
/** A taller row may be split between pages. */
const TALLEST_WHOLE_ROW = 120;
const CELL = { gap: 8, padding: 3 };
/** Leaves room for a SHA-256 in hex on one line. */
const LABEL_WIDTH = 110;
const [BLACK, GREY] = ['0 g', '0.35 g'];

export interface Column {
  heading?: string;
  /** One column may leave it out, and gets the rest of the page's width. */
  width?: number;
}

interface Cell {
  lines: SetLine[];
  x: number;
  colour: string;
}

/**
 * Writes a report from top to bottom, over as many pages as it takes. Text may be in any script,
 * and a character that no font has is shown as its code.
 */
export class PageFlow {
  private readonly typesetter: Typesetter;
  private readonly pages: string[][] = [[]];
  /** How far the free part of the last page reaches up. */
  private top = PAGE.height - MARGIN;

  constructor(font: ReadFont) {
    this.typesetter = new Typesetter(font);
  }

  /** Grows with the time spent so far, but is the same on every machine. */
  get effort(): number {
    return this.typesetter.effort;
  }

  heading(level: keyof typeof HEADINGS, text: string): void {
    const { size, above, kept } = HEADINGS[level];
    const cell = this.cell(text, MARGIN, WIDTH, BLACK, size);
    this.top -= above;
    if (!this.fits(heightOf(cell.lines) + kept)) this.turnPage();
    this.row([cell]);
  }

  paragraph(text: string): void {
    this.row([this.cell(text, MARGIN, WIDTH, BLACK)]);
  }

  /** Labels and their values. Those without a value are left out. */
  facts(facts: Record<string, string | null | undefined>): void {
    for (const [label, value] of Object.entries(facts)) {
      if (!value) continue;
      this.row([
        this.cell(label, MARGIN, LABEL_WIDTH - CELL.gap, GREY),
        this.cell(value, MARGIN + LABEL_WIDTH, WIDTH - LABEL_WIDTH, BLACK),
      ]);
      this.rule();
    }
  }

  /** The headings are repeated on each page. */
  table(columns: Column[], rows: string[][]): void {
    const rest = columns.reduce((left, { width = 0 }) => left - width, WIDTH);
    const cellsOf = (texts: string[], colour: string): Cell[] => {
      let x = MARGIN;
      return columns.map(({ width = rest }, index) => {
        x += width;
        return this.cell(texts[index] ?? '', x - width, width - CELL.gap, colour);
      });
    };
    const drawHeadings = (): void => {
      this.row(
        cellsOf(
          columns.map(({ heading = '' }) => heading),
          GREY,
        ),
      );
      this.rule();
    };
    drawHeadings();
    for (const texts of rows) {
      this.row(cellsOf(texts, BLACK), drawHeadings);
      this.rule();
    }
  }

  /** @param footer One short line, which stands on each page with its number. */
  finish({ title, footer, createdAt }: { title: string; footer: string; createdAt: Date }): Buffer {
    const { pages, typesetter } = this;
    const file = new NewDocument();
    const streams = pages.map((content, index) => {
      const text = `${footer} · Page ${index + 1} of ${pages.length}`;
      const foot = placed(this.cell(text, MARGIN, WIDTH, GREY, 8), BOTTOM - 20);
      return file.add(flateStream([...content, foot].join('\n')));
    });
    const Resources = file.add(dictOf({ Font: typesetter.painter.embedFonts(file) }));
    const tree = dictOf({ Type: new PdfName('Pages'), Count: pages.length });
    const Parent = file.add(tree);
    const page = {
      Type: new PdfName('Page'),
      Parent,
      Resources,
      MediaBox: [0, 0, PAGE.width, PAGE.height],
    };
    tree.set(
      'Kids',
      streams.map((Contents) => file.add(dictOf({ ...page, Contents }))),
    );
    return file.write(
      file.add(dictOf({ Type: new PdfName('Catalog'), Pages: Parent, Lang: textString('en') })),
      file.add(dictOf({ Title: textString(title), CreationDate: dateString(createdAt) })),
    );
  }

  private cell(text: string, x: number, width: number, colour: string, size = BODY_SIZE): Cell {
    return { lines: this.typesetter.set(text, size, width), x, colour };
  }

  /** Uses up the cells' lines. */
  private row(cells: Cell[], onNewPage?: () => void): void {
    const turn = (): void => {
      this.turnPage();
      onNewPage?.();
    };
    const height = Math.max(...cells.map(({ lines }) => heightOf(lines)));
    if (!this.fits(Math.min(height, TALLEST_WHOLE_ROW) + CELL.padding)) turn();
    for (;;) {
      this.top -= CELL.padding;
      this.top -= Math.max(...cells.map((cell) => this.drawWhatFits(cell))) + CELL.padding;
      if (cells.every(({ lines }) => lines.length === 0)) return;
      turn();
    }
  }

  /** Takes the lines that it draws out of the cell, and returns their height. */
  private drawWhatFits({ lines, x, colour }: Cell): number {
    let height = 0;
    const over = lines.findIndex((line) => !this.fits((height += line.height)));
    // A line with a tall stack of marks may fit no page.
    const drawn = lines.splice(0, over < 0 ? lines.length : Math.max(over, 1));
    this.pages.at(-1)!.push(placed({ lines: drawn, x, colour }, this.top));
    return heightOf(drawn);
  }

  private rule(): void {
    const y = formatNumbers(this.top);
    this.pages.at(-1)!.push(`0.85 G 0.5 w ${MARGIN} ${y} m ${MARGIN + WIDTH} ${y} l S`);
  }

  private fits(height: number): boolean {
    return this.top - height >= BOTTOM;
  }

  private turnPage(): void {
    this.pages.push([]);
    this.top = PAGE.height - MARGIN;
  }
}

function placed({ lines, x, colour }: Cell, top: number): string {
  const content = lines.map((line) => line.content).join('\n');
  return `q ${colour} 1 0 0 1 ${formatNumbers(x, top)} cm\n${content}\nQ`;
}
