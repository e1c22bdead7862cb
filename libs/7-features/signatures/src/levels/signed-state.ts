/** What is stored after the key has signed. Any level can be reached from it without the key. */
export interface Signed {
  /** From the format's `keep`. Only that format reads it. */
  state: object;
  /** DER, the signer's certificate first. */
  chain: Buffer[];
}

export function signedToJson({ state, chain }: Signed): object {
  return { ...state, chain: chain.map((der) => der.toString('base64')) };
}

export function signedFromJson(json: unknown): Signed {
  const { chain, ...state } = json as { chain: string[] };
  return { state, chain: chain.map((text) => Buffer.from(text, 'base64')) };
}
