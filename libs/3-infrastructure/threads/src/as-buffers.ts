/** A Buffer reaches another thread as a bare Uint8Array. This undoes that, and copies no bytes. */
export function asBuffers<Value>(value: Value): Value {
  if (value instanceof Uint8Array) {
    return Buffer.from(value.buffer, value.byteOffset, value.length) as Value;
  }
  if (Array.isArray(value)) return value.map(asBuffers) as Value;
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, asBuffers<unknown>(item)]);
  return Object.fromEntries(entries) as Value;
}
