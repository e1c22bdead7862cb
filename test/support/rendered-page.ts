import { execFileSync } from 'node:child_process';
import { PNG } from 'pngjs';

type Colour = 'red' | 'green' | 'blue' | 'yellow' | 'black' | 'white' | 'other';
const COLOURS: Record<string, Colour> = {
  '100': 'red',
  '010': 'green',
  '001': 'blue',
  '110': 'yellow',
  '000': 'black',
  '111': 'white',
};

function poppler(program: string, args: string[], input: Buffer) {
  return execFileSync(program, args, { input, maxBuffer: 2 ** 26, stdio: 'pipe' });
}

/** A page as Poppler displays it, at one pixel to a point, from the top left. */
export function renderPage(file: Buffer, page = 1, more: string[] = []) {
  const args = ['-png', '-cropbox', '-r', '72', '-f', `${page}`, '-l', `${page}`, ...more, '-'];
  const { width, height, data } = PNG.sync.read(poppler('pdftoppm', args, file));
  const rgbAt = (x: number, y: number) => [...data.subarray(4 * (y * width + x)).subarray(0, 3)];
  return {
    rgbAt,
    colourAt: (x: number, y: number): Colour =>
      COLOURS[
        rgbAt(x, y)
          .map((it) => (it > 170 ? 1 : it < 85 ? 0 : '?'))
          .join('')
      ] ?? 'other',
    /** The bounds of all that is not white. */
    ink() {
      const ink = { left: width, top: height, right: 0, bottom: 0 };
      for (let pixel = 0; pixel < width * height; pixel++) {
        if (data[4 * pixel]! + data[4 * pixel + 1]! + data[4 * pixel + 2]! > 700) continue;
        const [x, y] = [pixel % width, Math.floor(pixel / width)];
        ink.left = Math.min(ink.left, x);
        ink.top = Math.min(ink.top, y);
        ink.right = Math.max(ink.right, x + 1);
        ink.bottom = y + 1;
      }
      return ink;
    },
  };
}

/** The lines that pdftotext finds, without the direction marks that it adds. */
export function textLines(file: Buffer, more: string[] = []) {
  const text = poppler('pdftotext', [...more, '-', '-'], file).toString();
  return text
    .replace(/[\u202a-\u202c]/g, '')
    .split(/[\n\f]/)
    .filter((line) => line !== '');
}
