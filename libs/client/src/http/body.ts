/** A request's body. Its files are read again for each attempt, and never held whole. */
export interface Body {
  type: string;
  length: number;
  chunks(): AsyncGenerator<Buffer | string>;
}
