import { describe, expect, it } from 'vitest';
import { Budget } from '../budget.js';
import { readValue } from './read-value.js';
import { Scanner } from './scanner.js';
import { dateString, textOf, textString } from './text.js';
import { PdfRef, type PdfString, type PdfValue } from './values.js';
import { Writer } from './writer.js';

const read = (text: string) => readValue(new Scanner(Buffer.from(text, 'latin1'), 0, new Budget()));

function write(value: PdfValue) {
  const writer = new Writer();
  writer.value(value);
  return writer.toBuffer().toString('latin1');
}

describe('reading and writing values', () => {
  it.each([
    '[0.1000000000000000055 -.5 4. 0.00000001 12345678901234567890 -7]',
    '[/A#20B /#e9#00 /#23 / /Lime#2fGreen]',
    '<</Gone null/Yes true/Ref 12 3 R/Nested [[] <<>>]>>',
    '[(plain) <00ff0d0a> ()]',
  ])('writes %s back unchanged', (text) => {
    expect(write(read(text))).toBe(text);
  });

  it.each([
    ['(a(b)c)', 'a(b)c'],
    ['(\\(\\\\\\n\\r\\t\\b\\f\\q)', '(\\\n\r\t\b\fq'],
    ['(\\0053\\53\\777)', '\x053+\xff'],
    ['(a\\\r\nb\\\nc)', 'abc'],
    ['(a\r\nb\rc\nd)', 'a\nb\nc\nd'],
    ['<4 1\n4>', 'A@'],
  ])('keeps the bytes of the string %j', (text, bytes) => {
    expect((read(write(read(text))) as PdfString).bytes.toString('latin1')).toBe(bytes);
  });

  it('tells references from numbers, across comments', () => {
    expect(read('[1 2 3 %note\n0 R 4]')).toEqual([1, 2, new PdfRef(3, 0), 4]);
  });

  it.each(['(open', '<4x>', '<</Key>>', '<<1 2>>', '[1', 'word', ''])('refuses %j', (text) => {
    expect(() => read(text)).toThrow(/damaged/);
  });

  it('refuses nesting that would overflow the stack', () => {
    expect(() => read('['.repeat(100_000))).toThrow(/levels of nesting/);
  });
});

describe('text', () => {
  it.each([') >> endobj %%EOF \\', 'þÿ', 'Příliš 签名 🖋\r\n'])('keeps %j as text', (text) => {
    const written = write(textString(text));
    expect(written).toMatch(/^<[\da-f]+>$/);
    expect(textOf(read(written))).toBe(text);
  });

  it('writes a date in UTC', () => {
    expect(write(dateString(new Date('2030-01-02T03:04:05.678+02:00')))).toBe(
      "(D:20300102010405+00'00')",
    );
  });
});
