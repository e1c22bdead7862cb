import { CheckFailed } from './check-failed.js';

const CONSTRUCTED = 0x20;
const INDEFINITE = 0x80;
const MAX_DEPTH = 64;

export class PastLimit extends CheckFailed {}

/**
 * The BER value at the start of `bytes`, without the padding that follows it. It builds nothing, so
 * it can refuse a structure whose tree would fill the memory.
 */
export function firstValue(bytes: Buffer, maxValues: number): Buffer {
  let values = 0;
  const endOf = (offset: number, depth: number): number => {
    if (++values > maxValues) throw new PastLimit(`it holds more than ${maxValues} values`);
    if (depth > MAX_DEPTH) throw new PastLimit(`it nests deeper than ${MAX_DEPTH} levels`);
    const first = bytes.readUInt8(offset + 1);
    const lengthBytes = Math.max(0, first - INDEFINITE);
    let next = offset + 2 + lengthBytes;
    if (first === INDEFINITE) {
      while (bytes.readUInt16BE(next) !== 0) next = endOf(next, depth + 1);
      return next + 2;
    }
    const end = next + (lengthBytes === 0 ? first : bytes.readUIntBE(offset + 2, lengthBytes));
    if (end > bytes.length) throw new CheckFailed('it is cut short');
    if (bytes.readUInt8(offset) & CONSTRUCTED) while (next < end) next = endOf(next, depth + 1);
    if (next > end) throw new CheckFailed('a value reaches past the one that holds it');
    return end;
  };
  return bytes.subarray(0, endOf(0, 0));
}
