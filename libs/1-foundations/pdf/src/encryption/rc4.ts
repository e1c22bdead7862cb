/** Encrypts and decrypts alike. OpenSSL 3 has RC4 only in its legacy provider, which Node omits. */
export function rc4(key: Buffer, data: Buffer): Buffer {
  const state = new Uint8Array(256);
  for (let at = 0; at < 256; at++) state[at] = at;
  let j = 0;
  /** Swaps two entries of the state, and returns their sum. */
  const mix = (i: number, offset: number): number => {
    const first = state[i] ?? 0;
    j = (j + first + offset) & 0xff;
    const second = state[j] ?? 0;
    state[i] = second;
    state[j] = first;
    return (first + second) & 0xff;
  };
  for (let at = 0; at < 256; at++) mix(at, key[at % key.length] ?? 0);

  j = 0;
  const output = Buffer.allocUnsafe(data.length);
  for (let at = 0; at < data.length; at++) {
    output[at] = (data[at] ?? 0) ^ (state[mix((at + 1) & 0xff, 0)] ?? 0);
  }
  return output;
}
