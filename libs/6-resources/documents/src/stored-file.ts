/** A file to download. Nothing is read before `content` is. */
export interface StoredFile {
  name: string;
  contentType: string;
  size: number;
  /** Hex. */
  sha256: string;
  content: AsyncIterableIterator<Buffer>;
}
