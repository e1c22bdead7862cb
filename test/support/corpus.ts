import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface CorpusCase {
  file: string;
  traits: string[];
  encrypted: boolean;
  password: string | undefined;
  /** `sign`, `either` or `refuse:<reason>`. */
  sign: string;
  /** `unsigned`, `intact:<count>`, `invalid`, or empty for no expectation. */
  verify: string;
  read: () => Buffer;
}

const folder = process.env.QGW_TEST_PDFS;

/** The PDFs that `expected.tsv` lists in the folder `QGW_TEST_PDFS`; none when that is unset. */
export const corpus: CorpusCase[] = folder ? readCorpus(folder) : [];

function readCorpus(folder: string): CorpusCase[] {
  const [columns = [], ...rows] = readFileSync(join(folder, 'expected.tsv'), 'utf8')
    .split(/\r?\n/)
    .filter((line) => line !== '')
    .map((line) => line.split('\t'));
  if (rows.length === 0) throw new Error(`expected.tsv in ${folder} lists no file.`);
  return rows.map((row) => {
    const cell = (column: string): string => row[columns.indexOf(column)] ?? '';
    const traits = cell('traits').split('; ');
    return {
      file: cell('file'),
      traits,
      encrypted: traits.some((trait) => trait.startsWith('enc-')),
      password: cell('password') ? (JSON.parse(cell('password')) as string) : undefined,
      sign: cell('sign'),
      verify: cell('verify'),
      read: () => readFileSync(join(folder, cell('file'))),
    };
  });
}
