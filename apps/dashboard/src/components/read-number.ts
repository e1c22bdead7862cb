export interface NumberRules {
  /** Default: whole numbers only. */
  decimal?: boolean;
  min?: number;
  max?: number;
  required?: boolean;
}

/** An empty text gives an empty value. */
export type Reading = { value: number | ''; fault?: never } | { value?: never; fault: string };

const PLAIN = /^(?<whole>\d*)(?:[.,](?<fraction>\d+))?$/;
const GROUPED =
  /^(?<whole>[1-9]\d{0,2}(?<mark>[\s'’.,])\d{3}(?:\k<mark>\d{3})*)(?:(?!\k<mark>)[.,](?<fraction>\d+))?$/;
/** A thousand and a half in some countries, one and a half in others. */
const TWO_WAYS = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** Reads a number as people write it in any country. It never guesses between two readings. */
export function readNumber(text: string, rules: NumberRules = {}): Reading {
  const { decimal, min = -Infinity, max = Infinity, required } = rules;
  if (text.trim() === '') return required ? { fault: 'Give a number.' } : { value: '' };
  const [, sign = '', digits = ''] = /^([-−+]?)(.*)$/s.exec(text.trim())!;

  // Where only whole numbers make sense, the comma of an English page groups thousands.
  if (TWO_WAYS.test(digits) && (decimal || digits.includes('.'))) {
    const large = sign + digits.replace(/\D/, '');
    const small = sign + String(Number(digits.replace(',', '.'))).replace(/\.\d{3}$/, '$&0');
    const other = decimal || !small.includes('.') ? ` or ${small}` : '';
    return { fault: `This can be read in two ways. Write ${large}${other}.` };
  }
  const parts = digits ? (GROUPED.exec(digits) ?? PLAIN.exec(digits))?.groups : undefined;
  if (!parts) return { fault: 'This is not a number.' };
  if (parts.fraction && !decimal) return { fault: 'Give a whole number.' };

  const size = Number(`${parts.whole!.replace(/\D/g, '')}.${parts.fraction ?? 0}`);
  if (size > Number.MAX_SAFE_INTEGER) return { fault: 'This has too many digits.' };
  const value = sign === '' || sign === '+' ? size : 0 - size;
  if (value < min) return { fault: `Give at least ${min.toLocaleString('en')}.` };
  if (value > max) return { fault: `Give at most ${max.toLocaleString('en')}.` };
  return { value };
}
