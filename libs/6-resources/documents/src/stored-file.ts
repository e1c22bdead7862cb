/** A file to download. Nothing is read from storage until `content` is iterated. */
export interface StoredFile {
  name: string;
  contentType: string;
  size: number;
  /** Hex. */
  sha256: string;
  content: AsyncIterableIterator<Buffer>;
}
