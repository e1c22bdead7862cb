const BAR_WIDTH = 24;
const REDRAW_MS = 100;

/** Prints notes and, on a terminal, a progress bar below them. */
export class Progress {
  private bar = '';
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly stream: NodeJS.WriteStream) {}

  show(ended: number, total: number): void {
    if (!this.stream.isTTY) return;
    const filled = '#'.repeat(Math.floor((BAR_WIDTH * ended) / total));
    this.bar = `[${filled.padEnd(BAR_WIDTH, '-')}] ${ended}/${total}`;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.draw(this.bar);
    }, REDRAW_MS);
  }

  note(text: string): void {
    this.draw('');
    this.stream.write(`${printable(text)}\n`);
    this.draw(this.bar);
  }

  clear(): void {
    clearTimeout(this.timer);
    this.bar = '';
    this.draw('');
  }

  private draw(line: string): void {
    if (this.stream.isTTY) this.stream.write(`\r\x1b[K${line}`);
  }
}

/** A file's name can hold a line break, or a command for the terminal. */
export function printable(text: string): string {
  return text.replace(
    /\p{Cc}/gu,
    (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}
