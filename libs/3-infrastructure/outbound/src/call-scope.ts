export type CallScope = 'any-allowed' | 'exempt-only';

/** Which addresses a call to this URL may connect to, if any. */
export function scopeOf(
  url: string,
  { allowHttp, offline }: { allowHttp?: boolean; offline: boolean },
): CallScope | undefined {
  const protocol = URL.canParse(url) && new URL(url).protocol;
  if (protocol !== 'https:' && protocol !== 'http:') return undefined;
  return !offline && (protocol === 'https:' || allowHttp) ? 'any-allowed' : 'exempt-only';
}
