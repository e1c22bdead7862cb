import { crc32, deflateRawSync } from 'node:zlib';

interface Header {
  name: string | Buffer;
  flags: number;
  method: number;
  crc: number;
  packedSize: number;
  size: number;
  extra: Buffer;
}

export interface RawEntry extends Partial<Header> {
  name: string | Buffer;
  content: string | Buffer;
  /** What only the local header says. */
  local?: Partial<Header>;
  /** Follows the data, within its stated size. */
  tail?: Buffer;
  isUnlisted?: boolean;
}

export const HAS_DESCRIPTOR = 8;

export function littleEndian(widths: number[], ...values: number[]): Buffer {
  return Buffer.concat(
    widths.map((width, index) => {
      const field = Buffer.alloc(width);
      field.writeUIntLE(values[index] ?? 0, 0, Math.min(width, 6));
      return field;
    }),
  );
}

function fieldsOf({ name, flags, method, crc, packedSize, size, extra }: Header): Buffer {
  const lengths = [Buffer.byteLength(name), extra.length];
  const values = [20, flags, method, 0, crc, packedSize, size, ...lengths];
  return littleEndian([2, 2, 2, 4, 4, 4, 4, 2, 2], ...values);
}

/** A ZIP exactly as described, which no library would write. `count` replaces the stated one. */
export function rawZip(entries: RawEntry[], count?: number): Buffer {
  const [body, directory]: [Buffer[], Buffer[]] = [[], []];
  let offset = 0;
  for (const { content, local, tail = Buffer.alloc(0), isUnlisted, ...given } of entries) {
    const bytes = Buffer.from(content);
    const packed = Buffer.concat([given.method === 8 ? deflateRawSync(bytes) : bytes, tail]);
    const sizes = { crc: crc32(bytes), packedSize: packed.length, size: bytes.length };
    const central = { flags: 0, method: 0, extra: Buffer.alloc(0), ...sizes, ...given };
    const isStreamed = (central.flags & HAS_DESCRIPTOR) !== 0;
    const own = { ...central, ...(isStreamed && { crc: 0, packedSize: 0, size: 0 }), ...local };
    const descriptor = littleEndian([4, 4, 4, 4], 0x08074b50, ...Object.values(sizes));
    const parts = [Buffer.from('PK\x03\x04'), fieldsOf(own), Buffer.from(own.name), own.extra];
    body.push(Buffer.concat([...parts, packed, ...(isStreamed ? [descriptor] : [])]));
    const place = littleEndian([10, 4], 0, offset);
    const record = [Buffer.from('PK\x01\x02\x14\0'), fieldsOf(central), place];
    if (!isUnlisted)
      directory.push(Buffer.concat([...record, Buffer.from(central.name), central.extra]));
    offset += body.at(-1)!.length;
  }
  const [listed, total] = [Buffer.concat(directory), count ?? directory.length];
  const end = littleEndian(
    [4, 4, 2, 2, 4, 4, 2],
    0x06054b50,
    0,
    total,
    total,
    listed.length,
    offset,
  );
  return Buffer.concat([...body, listed, end]);
}
