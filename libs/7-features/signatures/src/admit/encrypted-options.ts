import { Injectable } from '@nestjs/common';
import type { Caller } from '#accounts';
import { Blobs } from '#documents';
import type { FormatOptions } from '#formats';
import { Vault } from '#vault';
import type { Assignment, Claim } from '../schedule/claim.js';
import type { Admission } from './admission-store.js';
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
 * a separate blob, so that a batch stores it only once.
 */
@Injectable()
export class EncryptedOptions {
  constructor(
    private readonly vault: Vault,
    private readonly blobs: Blobs,
  ) {}

  async encrypt(
    { organization, workspace }: Caller,
    options: SignatureOptions,
  ): Promise<Pick<Admission, 'encryptedOptions' | 'image'>> {
    const { appearance, documentPassword: password } = options;
    const given = formatOptionsOf(options);
    if (Object.keys(given).length === 0 && !password) return {};
    const kept = {
      ...given,
      password,
      appearance: appearance && { ...appearance, image: undefined },
    };
    return {
      encryptedOptions: this.vault.encryptJson(kept, workspace.id).toString('base64'),
      image: appearance?.image
        ? await this.blobs.encrypt(organization.id, Buffer.from(appearance.image, 'base64'))
        : undefined,
    };
  }

  async open(claim: Stored): Promise<FormatOptions> {
    const options = this.withoutImage(claim);
    if (!claim.imageBlobId) return options;
    const image = await this.blobs.read(claim.organizationId, claim.imageBlobId);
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
    const image = appearance?.image?.toString('base64');
    return { ...options, appearance: appearance && { ...appearance, image } };
  }

  withoutImage({ encryptedOptions, workspaceId }: Encrypted): FormatOptions {
    return encryptedOptions
      ? (this.vault.decryptJson(encryptedOptions, workspaceId) as FormatOptions)
      : {};
  }
}
