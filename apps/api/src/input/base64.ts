const DATA_URL_START = /^data:[^,]{0,200};base64,/i;
const FOREIGN_CHARACTER = /[^A-Za-z0-9+/_\-=\s]/;

/** Plain, URL-safe, line-wrapped or a `data:` URL. Node alone would skip what it cannot read. */
export function decodeBase64(text: string): Buffer | undefined {
  const data = text.replace(DATA_URL_START, '');
  const padding = data.indexOf('=');
  const isPaddedWithin = padding >= 0 && /[^=\s]/.test(data.slice(padding));
  if (isPaddedWithin) return undefined;
  const bytes = Buffer.from(data, 'base64');
  return isWhole(data, bytes) || !FOREIGN_CHARACTER.test(data) ? bytes : undefined;
}

/** Whether every character was decoded: much quicker to tell than that none is foreign. */
function isWhole(data: string, bytes: Buffer): boolean {
  return (
    data.length % 4 === 0 &&
    bytes.length === Buffer.byteLength(data, 'base64') &&
    // Node reads only the low byte of a character.
    Buffer.byteLength(data) === data.length
  );
}
