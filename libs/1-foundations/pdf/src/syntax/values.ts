/** Names and dictionary keys are their bytes as Latin-1, with `#xx` escapes undone. */
export class PdfName {
  constructor(readonly name: string) {}
}

export class PdfString {
  constructor(
    readonly bytes: Buffer,
    readonly form: 'literal' | 'hex',
  ) {}
}

/** A real, or an integer past 2^53, kept as written so that rewriting cannot round it. */
export class PdfDecimal {
  constructor(readonly text: string) {}
}

export class PdfRef {
  constructor(
    readonly number: number,
    readonly generation: number,
  ) {}

  toString(): string {
    return `${this.number} ${this.generation} R`;
  }
}

export class PdfStream {
  constructor(
    readonly dict: PdfDict,
    /**
     * The encoded data. It is a function, because finding where the data ends may need other
     * objects.
     */
    readonly data: () => Buffer,
  ) {}
}

/** Reserved space in a written file, which is filled in once the offsets around it are known. */
export class PdfPlaceholder {
  constructor(readonly width: number) {}
}

export type PdfDict = Map<string, PdfValue>;

/** A `number` is always a safe integer. */
export type PdfValue =
  | null
  | boolean
  | number
  | PdfDecimal
  | PdfName
  | PdfString
  | PdfRef
  | PdfValue[]
  | PdfDict
  | PdfStream
  | PdfPlaceholder;

/** Follows references. An absent entry and a reference to nothing are both null. */
export type Resolve = (value: PdfValue | undefined) => PdfValue;

/** Leaves out the entries that are undefined. */
export function dictOf(entries: Record<string, PdfValue | undefined>): PdfDict {
  const dict: PdfDict = new Map();
  for (const [key, value] of Object.entries(entries)) if (value !== undefined) dict.set(key, value);
  return dict;
}

export function nameOf(value: PdfValue | undefined): string | undefined {
  return value instanceof PdfName ? value.name : undefined;
}

export function numberOf(value: PdfValue | undefined): number | undefined {
  if (value instanceof PdfDecimal) return Number(value.text);
  return typeof value === 'number' ? value : undefined;
}

export function isCount(value: PdfValue | undefined): value is number {
  return typeof value === 'number' && value >= 0;
}
