import { segmentsOf } from './encoding.js';
import type { NewBlob } from './new-blob.js';

/** A blob as `store_blobs` reads it. */
export interface BlobEntry extends Pick<NewBlob, 'id' | 'organizationId' | 'size'> {
  encryptedKey: string;
  segments: number;
  /** Its position among the statement's ciphertexts, counted from 1. */
  ciphertext?: number;
}

/**
 * The blobs of one statement. Each ciphertext is a separate parameter, because only those are sent
 * as binary.
 */
export class BlobParameters {
  private readonly added: Buffer[] = [];

  add({ id, organizationId, size, encryptedKey, ciphertext }: NewBlob): BlobEntry {
    return {
      id,
      organizationId,
      size,
      segments: segmentsOf(size),
      encryptedKey: encryptedKey.toString('hex'),
      ciphertext: ciphertext ? this.added.push(ciphertext) : undefined,
    };
  }

  /**
   * The count is padded to a power of two, because each count is another prepared statement on
   * every connection.
   */
  get ciphertexts(): (Buffer | null)[] {
    const length = 2 ** Math.ceil(Math.log2(this.added.length));
    return Array.from({ length }, (_, index) => this.added[index] ?? null);
  }

  /** The SQL array of the ciphertexts, given how many other parameters precede them. */
  arrayAfter(others: number): string {
    return `ARRAY[${this.ciphertexts.map((_, index) => `$${others + index + 1}`).join()}]::bytea[]`;
  }
}
