import type { EnclosedContent, SignatureEntry } from '#pki';

/** A signature file or timestamp file, as it was judged. */
export interface JudgedFile {
  /** The file itself, and its manifest. */
  parts: string[];
  entries: { entry: SignatureEntry; covered: string[] }[];
  /** Signed data inside the signature file. */
  enclosed?: EnclosedContent[];
}
