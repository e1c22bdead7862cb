import type { Blobs, NewBlob } from '#documents';

/**
 * An appearance's packed picture on its way to be stored. It is encrypted only when a statement is
 * sent, since the requests in it that have the same picture share one blob.
 */
export class SharedPicture {
  constructor(
    readonly packed: Buffer,
    private readonly organizationId: string,
    private readonly blobs: Blobs,
  ) {}

  /** A template's picture, or one that was scaled lately, is the same buffer for each request. */
  isSameAs(other: SharedPicture | undefined): boolean {
    return this.packed === other?.packed && this.organizationId === other.organizationId;
  }

  encrypt(): Promise<NewBlob> {
    return this.blobs.encrypt(this.organizationId, this.packed);
  }
}

/** A new blob for each picture, and the same one for those that are the same. */
export async function encryptPictures(
  pictures: (SharedPicture | undefined)[],
): Promise<(NewBlob | undefined)[]> {
  const blobs: (NewBlob | undefined)[] = [];
  for (const [index, picture] of pictures.entries()) {
    if (!picture) continue;
    const first = pictures.findIndex((other) => picture.isSameAs(other));
    blobs[index] = blobs[first] ?? (await picture.encrypt());
  }
  return blobs;
}
