/** Encrypted content, for a statement to commit through `BlobParameters`. */
export interface NewBlob {
  id: string;
  organizationId: string;
  /** Of the content. */
  size: number;
  /** The blob's key, under the master key. */
  encryptedKey: Buffer;
  /** Null once it lies in a store, as a loose object. */
  ciphertext: Buffer | null;
}
