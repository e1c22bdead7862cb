import type { NewBlob } from './blobs.js';

/** A blob as `store_blobs` reads it. */
export interface BlobEntry extends Pick<NewBlob, 'id' | 'organizationId' | 'size'> {
  encryptedKey: string;
  /** Its place among the statement's ciphertexts, from 1. */
  ciphertext?: number;
}

/** The blobs of one statement. Each ciphertext is a parameter of its own: only those travel as binary. */
export class BlobParameters {
  private readonly added: Buffer[] = [];

  add({ id, organizationId, size, encryptedKey, ciphertext }: NewBlob): BlobEntry {
    return {
      id,
      organizationId,
      size,
      encryptedKey: encryptedKey.toString('hex'),
      ciphertext: ciphertext ? this.added.push(ciphertext) : undefined,
    };
  }

  /** Padded to a power of two: each length is a statement that every connection keeps prepared. */
  get ciphertexts(): (Buffer | null)[] {
    const length = 2 ** Math.ceil(Math.log2(this.added.length));
    return Array.from({ length }, (_, index) => this.added[index] ?? null);
  }

  /** The SQL for the ciphertexts, where so many other parameters come first. */
  arrayAfter(others: number): string {
    return `ARRAY[${this.ciphertexts.map((_, index) => `$${others + index + 1}`).join()}]::bytea[]`;
  }
}
