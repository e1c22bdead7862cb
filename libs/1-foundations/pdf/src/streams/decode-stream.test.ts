import { deflateSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { Budget } from '../budget.js';
import { LIMITS } from '../limits.js';
import { readValue } from '../syntax/read-value.js';
import { Scanner } from '../syntax/scanner.js';
import { PdfStream, type PdfDict } from '../syntax/values.js';
import { decodeStream } from './decode-stream.js';

const hex = (digits: string) => Buffer.from(digits.replaceAll(' ', ''), 'hex');

function decode(entries: string, data: Buffer, budget = new Budget()) {
  const dict = readValue(new Scanner(Buffer.from(`<<${entries}>>`), 0, budget)) as PdfDict;
  return decodeStream(new PdfStream(dict, () => data), (value) => value ?? null, budget);
}

it.each([
  ['/FlateDecode', deflateSync('no checksum').subarray(0, -4), 'no checksum'],
  // The example in ISO 32000-1, 7.4.4.2.
  ['/LZWDecode', hex('80 0B 60 50 22 0C 0C 85 01'), '-----A---B'],
  ['/ASCII85Decode', Buffer.from('9jqo^ z\n9jqo~>'), 'Man \0\0\0\0Man'],
  ['/RunLengthDecode', hex('01 61 62 fe 63 80 61'), 'abccc'],
  [
    '[/ASCIIHexDecode /FlateDecode]',
    Buffer.from(`${deflateSync('both').toString('hex')}>`),
    'both',
  ],
])('undoes %s', (filter, data, text) => {
  expect(decode(`/Filter ${filter}`, data).toString('latin1')).toBe(text);
});

it.each([
  [12, '00 0a14 01 0102 02 0101 03 0405 04 01ff', '0a14 0103 0204 0509 0608'],
  [2, '0a01 ff02', '0a0b ff01'],
])('undoes predictor %i', (predictor, data, rows) => {
  const entries = `/Filter /FlateDecode /DecodeParms <</Predictor ${predictor} /Columns 2>>`;
  expect(decode(entries, deflateSync(hex(data)))).toEqual(hex(rows));
});

it.each([
  ['/FlateDecode', deflateSync(Buffer.alloc(LIMITS.decodedBytes.max + 2))],
  ['/RunLengthDecode', Buffer.alloc(2 ** 20, 129)],
])('stops a %s bomb', (filter, data) => {
  expect(() => decode(`/Filter ${filter}`, data)).toThrow(/too complex/);
});

it("counts all of a document's streams against one limit", () => {
  const budget = new Budget();
  const data = deflateSync(Buffer.alloc(LIMITS.decodedBytes.max / 2 + 1));
  decode('/Filter /FlateDecode', data, budget);
  expect(() => decode('/Filter /FlateDecode', data, budget)).toThrow(/too complex/);
});

it.each(['/FlateDecode', '/DCTDecode'])('refuses what %s cannot decode', (filter) => {
  expect(() => decode(`/Filter ${filter}`, Buffer.from('junk'))).toThrow(/damaged/);
});
