/** What earlier attempts have obtained, so that no timestamp is bought twice. */
export interface Progress {
  /** `TimestampAuthority.choice` at the time. */
  authorities: string;
  /** The signature's own timestamp, in base64. */
  token: string;
  /** An extension's further timestamps, in base64. */
  others?: string[];
  /** From the format's last `checkpoint`. */
  state?: object;
}

/** What is stored after the key has signed. Any level can be reached from it without the key. */
export interface Signed {
  /** From the format's `keep`. Only that format reads it. */
  state: object;
  /** DER, the signer's certificate first. Empty for an extension. */
  chain: Buffer[];
  progress?: Progress;
}

export function signedToJson({ state, chain, progress }: Signed): object {
  return { ...state, chain: chain.map((der) => der.toString('base64')), progress };
}

export function signedFromJson(json: unknown): Signed {
  const { chain, progress, ...state } = json as { chain: string[]; progress?: Progress };
  return { state, chain: chain.map((text) => Buffer.from(text, 'base64')), progress };
}
