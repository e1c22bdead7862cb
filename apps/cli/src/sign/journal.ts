import { appendFile, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';

const FILE = '.quillgate-sign.jsonl';

export interface Written {
  reference: string;
  signatureId: string;
  /** The hash of the output. */
  sha256: string;
}

/** Paths are relative to the output folder, so that inputs and outputs can move together. */
type Line = { output: string } & ({ input: string; extension: string } | Written);

/**
 * Records which input each output name belongs to, and what was written there. It keeps names
 * stable and saves API calls. It is not needed to prevent signing twice: references do that.
 */
export class Journal {
  private readonly outputs = new Map<string, string>();
  private readonly written = new Map<string, Written[]>();

  private constructor(private readonly folder: string) {}

  static async read(folder: string): Promise<Journal> {
    const journal = new Journal(folder);
    const text = await readFile(join(folder, FILE), { encoding: 'utf8', flag: 'a+' });
    for (const line of text.split('\n')) {
      try {
        journal.learn(JSON.parse(line) as Line);
      } catch {
        // The line was cut short by a kill, before the step that it records was carried out.
      }
    }
    return journal;
  }

  names(): Iterable<string> {
    return this.outputs.values();
  }

  outputOf(place: string, extension: string): string | undefined {
    return this.outputs.get(`${extension}:${this.relative(place)}`);
  }

  /** Oldest first. After a kill, the last ones may never have reached the output file. */
  writtenAt(output: string): Written[] {
    return this.written.get(output) ?? [];
  }

  relative(path: string): string {
    return relative(this.folder, path);
  }

  claim(names: { place: string; output: string }[], extension: string): Promise<void> {
    return this.append(
      names.map(({ place, output }) => ({ output, input: this.relative(place), extension })),
    );
  }

  record(output: string, written: Written): Promise<void> {
    return this.append([{ output, ...written }]);
  }

  private async append(lines: Line[]): Promise<void> {
    // Each line starts with its line break, so that a truncated line cannot corrupt the next.
    const text = lines.map((line) => `\n${JSON.stringify(line)}`).join('');
    await appendFile(join(this.folder, FILE), text);
    for (const line of lines) this.learn(line);
  }

  private learn(line: Line): void {
    if ('input' in line) this.outputs.set(`${line.extension}:${line.input}`, line.output);
    else this.written.set(line.output, [...this.writtenAt(line.output), line]);
  }
}
