import { Injectable } from '@nestjs/common';
import type { Submitter } from '#accounts';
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
import {
  formatOptionsOf,
  type GivenFormatOptions,
  type SignatureOptions,
} from './signature-request.js';

/** What an expired signature keeps. Its password is wiped, so a retry must give it again. */
type Remaining = GivenFormatOptions & { hadPassword?: boolean };
type Encrypted = Pick<Assignment, 'workspaceId' | 'encryptedOptions'>;
type Stored = Encrypted & Pick<Claim, 'organizationId' | 'imageBlobId'>;

/**
 * Stores a request's format options and password, encrypted, until its signatures end. The image is
 * a separate blob, so that a batch stores it only once, and is scaled and ready to embed.
 */
@Injectable()
export class EncryptedOptions {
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
  ): Promise<Pick<Admission, 'encryptedOptions' | 'image'>> {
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
      image: picture && (await this.blobs.encrypt(organization.id, picture)),
    };
  }

  async open(claim: Stored): Promise<FormatOptions> {
    const options = this.withoutImage(claim);
    if (!claim.imageBlobId) return options;
    const stored = await this.blobs.read(claim.organizationId, claim.imageBlobId);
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
