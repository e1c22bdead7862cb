/** One way in which a format combines a signature with its document. */
export interface Packaging {
  /** Stored with each signature, so it can never change. */
  name: string;
  /** If false, the document's digest is enough, and the document is not stored. */
  needsContent: boolean;
  /**
   * What the bytes from `embed` and `extend` are:
   * - `appended`: the end of the signed file, which starts with the unchanged document.
   * - `whole`: the whole signed file, with the document in it.
   * - `detached`: a small signature that is delivered without the document.
   */
  result: 'appended' | 'whole' | 'detached';
  contentType: string;
  /** The extension of the result's file name, with its dot. */
  extension: string;
}
