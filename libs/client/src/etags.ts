const etags = new WeakMap<object, string>();

export function rememberEtag(value: unknown, etag: string | undefined): void {
  if (etag && typeof value === 'object' && value) etags.set(value, etag);
}

/** The ETag of what a `get`, `update` or `replace` returned. Store it to pass as `ifMatch` later. */
export function etagOf(resource: object): string {
  const etag = etags.get(resource);
  if (etag) return etag;
  throw new TypeError('Only the very object that get, update or replace returned has an ETag.');
}
