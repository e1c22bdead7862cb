import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Submitter } from '#accounts';
import { MIB } from '#data';
import { Blobs } from '#documents';
import { DocumentRejected, InvalidField } from '#errors';
import type { FormatOptions } from '#formats';
import type { Deadline } from '#lifecycle';
import { isPackedPicture } from '#pdf';
import { PictureFile, type PictureOrder, Pictures } from '#pictures';
import { Vault } from '#vault';
import type { Assignment, Claim } from '../schedule/claim.js';
import type { Admission } from './admission.js';
import { IMAGE_FIELD, PICTURE_WAIT_MS, pictureBoxOf, ScaledPicture } from './appearance-picture.js';
import { SharedPicture } from './shared-picture.js';
import {
  formatOptionsOf,
  type GivenFormatOptions,
  type SignatureOptions,
} from './signature-request.js';

const RECENT_IMAGES = { ttl: 5000, ttlAutopurge: true, max: 64, maxSize: 16 * MIB };

/** What an expired signature keeps. Its password is wiped, so a retry must give it again. */
type Remaining = GivenFormatOptions & { hadPassword?: boolean };
type Encrypted = Pick<Assignment, 'workspaceId' | 'encryptedOptions'>;
type Stored = Encrypted & Pick<Claim, 'organizationId' | 'imageBlobId'>;

/**
 * Stores a request's format options and password, encrypted, until its signatures end. The image is
 * a separate blob, which signatures that are admitted together share. It is scaled and ready to embed.
 */
@Injectable()
export class EncryptedOptions {
  /** By blob, for the signatures that share it. A blob never changes. */
  private readonly images = new LRUCache<string, Buffer, string>({
    ...RECENT_IMAGES,
    sizeCalculation: ({ length }) => length + 1,
    ignoreFetchAbort: true,
    fetchMethod: (id, _stale, { context }) => this.blobs.read(context, id),
  });

  constructor(
    private readonly vault: Vault,
    private readonly blobs: Blobs,
    private readonly pictures: Pictures,
  ) {}

  /** @param field Where the image stands in the request, for errors. */
  async encrypt(
    { organization, workspace }: Submitter,
    options: SignatureOptions,
    received: Deadline,
    field = IMAGE_FIELD,
  ): Promise<Pick<Admission, 'encryptedOptions' | 'picture'>> {
    const { appearance, fill, documentPassword: password } = options;
    const given = formatOptionsOf(options);
    if (Object.keys(given).length === 0 && !password) return {};
    const kept = {
      ...given,
      fill,
      password,
      appearance: appearance && { ...appearance, image: undefined },
    };
    const startBy = received.plus(PICTURE_WAIT_MS);
    const picture = await this.scaled({ organizationId: organization.id, field, startBy }, given);
    return {
      encryptedOptions: this.vault.encryptJson(kept, workspace.id).toString('base64'),
      picture: picture && new SharedPicture(picture, organization.id, this.blobs),
    };
  }

  async open(claim: Stored): Promise<FormatOptions> {
    const options = this.withoutImage(claim);
    if (!claim.imageBlobId) return options;
    const stored = await this.images.forceFetch(claim.imageBlobId, {
      context: claim.organizationId,
    });
    const image = isPackedPicture(stored) ? stored : await this.scaledLate(claim, options, stored);
    return { ...options, appearance: { ...options.appearance, image } };
  }

  /** Encrypts the options again without the password, to be kept after the signature ends. */
  withoutPassword(stored: Encrypted): Buffer | null {
    const { password, ...options } = this.withoutImage(stored);
    if (!password) return stored.encryptedOptions;
    return this.vault.encryptJson({ ...options, hadPassword: true }, stored.workspaceId);
  }

  /** Decrypts what `withoutPassword` kept, in the form in which a request gives it. */
  async remaining(stored: Stored): Promise<Remaining> {
    const { appearance, ...options } = await this.open(stored);
    const image = appearance?.image && new ScaledPicture(appearance.image);
    return { ...options, appearance: appearance && { ...appearance, image } };
  }

  withoutImage({ encryptedOptions, workspaceId }: Encrypted): FormatOptions {
    return encryptedOptions
      ? (this.vault.decryptJson(encryptedOptions, workspaceId) as FormatOptions)
      : {};
  }

  private async scaled(
    order: PictureOrder,
    { appearance = {}, fieldName }: GivenFormatOptions,
  ): Promise<Buffer | undefined> {
    const { image } = appearance;
    if (!(image instanceof PictureFile)) return image?.packed;
    return this.pictures.prepare(order, image, pictureBoxOf(appearance, Boolean(fieldName)));
  }

  /** A signature that 0.1.0 accepted has the file as it was sent, and not yet decoded. */
  private async scaledLate(
    { organizationId }: Stored,
    options: FormatOptions,
    file: Buffer,
  ): Promise<Buffer | undefined> {
    const appearance = { ...options.appearance, image: new PictureFile(file) };
    try {
      return await this.scaled({ organizationId, field: IMAGE_FIELD }, { ...options, appearance });
    } catch (error) {
      if (!(error instanceof InvalidField)) throw error;
      throw new DocumentRejected('appearance-invalid', error.message);
    }
  }
}
