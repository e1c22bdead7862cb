import { Injectable } from '@nestjs/common';
import type { Caller } from '#accounts';
import { Blobs } from '#documents';
import type { PadesOptions } from '#pades';
import { Vault } from '#vault';
import type { Assignment, Claim } from '../schedule/claim.js';
import type { Admission } from './admission-store.js';
import { pdfOptionsOf, type PdfOptions, type SignatureOptions } from './signature-request.js';

type Opened = Omit<PadesOptions, 'signingTime'>;
/** An expired signature's. Its password is gone, and a retry must bring it again. */
type Remaining = PdfOptions & { hadPassword?: boolean };
type Encrypted = Pick<Assignment, 'workspaceId' | 'encryptedOptions'>;
type Stored = Encrypted & Pick<Claim, 'organizationId' | 'imageBlobId'>;

/**
 * Keeps a request's PDF options and password until its signatures end. The image is a blob apart,
 * so that a batch stores it once.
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
    const given = pdfOptionsOf(options);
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

  async open(claim: Stored): Promise<Opened> {
    const options = this.withoutImage(claim);
    if (!claim.imageBlobId) return options;
    const image = await this.blobs.read(claim.organizationId, claim.imageBlobId);
    return { ...options, appearance: { ...options.appearance, image } };
  }

  /** The options encrypted anew, to outlast the signature's end. */
  withoutPassword(stored: Encrypted): Buffer | null {
    const { password, ...options } = this.withoutImage(stored);
    if (!password) return stored.encryptedOptions;
    return this.vault.encryptJson({ ...options, hadPassword: true }, stored.workspaceId);
  }

  /** What `withoutPassword` left, as a request gives it. */
  async remaining(stored: Stored): Promise<Remaining> {
    const { appearance, ...options } = await this.open(stored);
    const image = appearance?.image?.toString('base64');
    return { ...options, appearance: appearance && { ...appearance, image } };
  }

  withoutImage({ encryptedOptions, workspaceId }: Encrypted): Opened {
    return encryptedOptions
      ? (this.vault.decryptJson(encryptedOptions, workspaceId) as Opened)
      : {};
  }
}
