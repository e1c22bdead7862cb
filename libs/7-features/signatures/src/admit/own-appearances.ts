import { setImmediate } from 'node:timers/promises';
import { MIB } from '#data';
import type { NewBlob } from '#documents';
import { TooLarge } from '#errors';
import { PictureFile } from '#pictures';
import type { Admission, AdmittedDocument } from './admission.js';
import type { SignatureOptions } from './signature-request.js';

/** They are committed in one statement. */
const MAX_SCALED_BYTES = 64 * MIB;

type Own = Pick<SignatureOptions, 'appearance'>;

export type StoredOptions = Pick<Admission, 'encryptedOptions' | 'picture' | 'isDrawn'>;

export interface OwnAppearances {
  /** What each document stores in place of the request's options, if anything. */
  owns: AdmittedDocument['own'][];
  ownImages?: NewBlob[];
}

/** The image's hash stands for it, since a batch may repeat one image a thousand times. */
export function identityOfOwn(own: Own): object {
  const image = own.appearance?.image;
  return image instanceof PictureFile
    ? { appearance: { ...own.appearance, image: image.sha256 } }
    : own;
}

/** Documents that have the same appearance share what is stored for it. */
export async function encryptOwnAppearances(
  intakes: { own?: Own }[],
  encrypt: (own: Own, index: number) => Promise<StoredOptions>,
): Promise<OwnAppearances> {
  const stored = new Map<Own | string, AdmittedDocument['own']>();
  const owns: OwnAppearances['owns'] = [];
  const images: NewBlob[] = [];
  let bytes = 0;
  for (const [index, { own }] of intakes.entries()) {
    if (!own) continue;
    // A picture that is scaled already has no hash, and a retry shares its `own` objects.
    const key =
      own.appearance?.image instanceof PictureFile ? JSON.stringify(identityOfOwn(own)) : own;
    if (!stored.has(key)) {
      const { picture, ...options } = await encrypt(own, index);
      const image = await picture?.encrypt();
      stored.set(key, { ...options, imageId: image?.id });
      if (image) images.push(image);
      if ((bytes += image?.size ?? 0) > MAX_SCALED_BYTES) {
        throw new TooLarge("a batch's images after scaling", MAX_SCALED_BYTES);
      }
      await setImmediate();
    }
    owns[index] = stored.get(key);
  }
  return {
    owns,
    ownImages: images.length > 0 ? images : undefined,
  };
}
