/**
 * Cuts a constructed DER value into its members, as views and without reading into them. It serves
 * where `Element` would encode signed bytes anew, or build a tree of a CRL's 100,000 entries.
 */
export function* membersOf(encoded: Buffer | undefined): Generator<Buffer, undefined> {
  if (!encoded) throw new Error('An ASN.1 structure lacks a member.');
  const outer = extentAt(encoded, 0);
  if (outer.end < encoded.length) throw new Error('Bytes follow an ASN.1 value.');
  for (let offset = outer.start; offset < outer.end;) {
    const { end } = extentAt(encoded, offset);
    yield encoded.subarray(offset, end);
    offset = end;
  }
}

function extentAt(bytes: Buffer, offset: number): { start: number; end: number } {
  const first = bytes.readUInt8(offset + 1);
  const lengthBytes = first < 0x80 ? 0 : first - 0x80;
  const start = offset + 2 + lengthBytes;
  const end = start + (first < 0x80 ? first : bytes.readUIntBE(offset + 2, lengthBytes));
  if (end > bytes.length) throw new Error('An ASN.1 value is cut short.');
  return { start, end };
}
