/** `crypto.randomUUID` is missing from a page served over plain HTTP. */
export function newKey(): string {
  return `k${crypto.getRandomValues(new Uint32Array(4)).join('-')}`;
}
