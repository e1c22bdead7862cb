const DATA_URL_START = /^data:[^,]{0,200};base64,/i;
const FOREIGN_CHARACTER = /[^A-Za-z0-9+/_\-=\s]/;

/** Plain, URL-safe, line-wrapped or a `data:` URL. Node alone would skip what it cannot read. */
export function decodeBase64(text: string): Buffer | undefined {
  const data = text.replace(DATA_URL_START, '');
  const padding = data.indexOf('=');
  const isPaddedWithin = padding >= 0 && /[^=\s]/.test(data.slice(padding));
  return isPaddedWithin || FOREIGN_CHARACTER.test(data) ? undefined : Buffer.from(data, 'base64');
}
