const DATA_URL_START = /^data:[^,]{0,200};base64,/i;
const FOREIGN_CHARACTER = /[^A-Za-z0-9+/_\-=\s]/;

/**
 * Accepts plain, URL-safe or line-wrapped base64, or a `data:` URL. Node's own decoder would
 * silently skip invalid characters.
 */
export function decodeBase64(text: string): Buffer | undefined {
  const data = text.replace(DATA_URL_START, '');
  const padding = data.indexOf('=');
  const isPaddedWithin = padding >= 0 && /[^=\s]/.test(data.slice(padding));
  if (isPaddedWithin) return undefined;
  const bytes = Buffer.from(data, 'base64');
  return isWhole(data, bytes) || !FOREIGN_CHARACTER.test(data) ? bytes : undefined;
}

/** Whether every character was decoded. This is much faster than searching for invalid ones. */
function isWhole(data: string, bytes: Buffer): boolean {
  return (
    data.length % 4 === 0 &&
    bytes.length === Buffer.byteLength(data, 'base64') &&
    // Node reads only the low byte of a character.
    Buffer.byteLength(data) === data.length
  );
}
