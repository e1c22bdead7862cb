import { constants, inflateSync } from 'node:zlib';
import type { Budget } from '../budget.js';
import { damaged } from '../pdf-rejected.js';
import { DecodedBytes } from './decoded-bytes.js';

export function decodeFlate(data: Buffer, budget: Budget): Buffer {
  const maxOutputLength = budget.left('decodedBytes') + 1;
  try {
    // A sync flush accepts the streams, common enough, that lack their closing checksum.
    return inflateSync(data, { maxOutputLength, finishFlush: constants.Z_SYNC_FLUSH });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') {
      throw budget.overrun('decodedBytes');
    }
    throw damaged('a compressed stream cannot be inflated');
  }
}

export function decodeAscii85(data: Buffer, budget: Budget): Buffer {
  const output = new DecodedBytes(budget);
  let group = 0;
  let digits = 0;
  const flush = (count: number): void => {
    for (; digits < 5; digits++) group = group * 85 + 84;
    for (let index = 0; index < count; index++) output.push((group >>> (24 - 8 * index)) & 0xff);
    group = digits = 0;
  };
  for (const byte of data) {
    if (byte === 0x7e) break;
    if (byte <= 0x20) continue;
    if (byte === 0x7a && digits === 0) digits = 5;
    else if (byte > 0x75) throw damaged('ASCII85 data holds other characters');
    else {
      group = group * 85 + (byte - 0x21);
      digits++;
    }
    if (digits === 5) flush(4);
  }
  flush(digits - 1);
  return output.toBuffer();
}

export function decodeRunLength(data: Buffer, budget: Budget): Buffer {
  const output = new DecodedBytes(budget);
  for (let at = 0; at < data.length - 1;) {
    const code = data.readUInt8(at++);
    if (code === 128) break;
    if (code < 128) {
      for (const end = Math.min(at + code + 1, data.length); at < end; at++) {
        output.push(data.readUInt8(at));
      }
    } else {
      output.push(data.readUInt8(at++));
      output.repeat(output.length - 1, 256 - code);
    }
  }
  return output.toBuffer();
}

const LZW_CLEAR = 256;
const LZW_END = 257;
const LZW_FIRST = 258;
const LZW_CODES = 4096;

export function decodeLzw(data: Buffer, budget: Budget, earlyChange: number): Buffer {
  const output = new DecodedBytes(budget);
  // Where each code's output began. Entry n of the table is output n and the byte after it.
  const starts = new Uint32Array(LZW_CODES);
  let count = 0;
  let bits = 0;
  let held = 0;
  for (const byte of data) {
    bits = (bits << 8) | byte;
    held += 8;
    const width = Math.min(12, 32 - Math.clz32(LZW_END + count + earlyChange));
    if (held < width) continue;
    held -= width;
    const code = (bits >>> held) & ((1 << width) - 1);
    if (code === LZW_END) break;
    if (code === LZW_CLEAR) {
      count = 0;
      continue;
    }
    const entry = code - LZW_FIRST;
    if (entry >= count) throw damaged('LZW data uses a code that it has not defined');
    if (count < LZW_CODES) starts[count++] = output.length;
    if (entry < 0) output.push(code);
    else {
      const start = starts[entry] ?? 0;
      output.repeat(start, (starts[entry + 1] ?? 0) - start + 1);
    }
  }
  return output.toBuffer();
}
