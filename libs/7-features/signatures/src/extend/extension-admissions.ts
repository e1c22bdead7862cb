import { Injectable } from '@nestjs/common';
import type { Caller } from '#accounts';
import { KIB, newId, sha256 } from '#data';
import { Blobs, Documents, LooseObjects } from '#documents';
import { InvalidField } from '#errors';
import { formatOfSigned } from '#formats';
import { Fingerprints } from '#vault';
import type { Admitted, AdmittedDocument } from '../admit/admission.js';
import { type AdmissionRequest, Admissions } from '../admit/admissions.js';
import type { Intake } from '../admit/document-intake.js';
import { EncryptedOptions } from '../admit/encrypted-options.js';
import { TimestampAuthority } from '../levels/timestamp-authority.js';

const HEAD_BYTES = 64 * KIB;

/** Accepts an extension into the queue of signatures. */
@Injectable()
export class ExtensionAdmissions {
  constructor(
    private readonly admissions: Admissions,
    private readonly authority: TimestampAuthority,
    private readonly options: EncryptedOptions,
    private readonly blobs: Blobs,
    private readonly objects: LooseObjects,
    private readonly uploads: Documents,
    private readonly fingerprints: Fingerprints,
  ) {}

  /** @param signature A detached one. It is stored with the options, as an image is. */
  async admit(caller: Caller, request: AdmissionRequest, signature?: Buffer): Promise<Admitted> {
    const { options, documents, received } = request;
    if (!this.authority.exists) {
      throw new InvalidField('level', 'cannot be reached: this service has no timestamp authority');
    }
    const intake = documents[0]!;
    const document = intake.prepared ?? (await this.prepare(caller, intake, request, signature));
    const { encryptedOptions } = await this.options.encrypt(caller, options, received);
    const image = signature && (await this.blobs.encrypt(caller.organization.id, signature));
    const dropUnused = await this.objects.offload(document.blob ? [document.blob] : []);
    let admitted: Admitted | undefined;
    try {
      const stored = { encryptedOptions, image, documents: [document] };
      return (admitted = await this.admissions.admitWithoutKey(caller, request, stored));
    } finally {
      if (!admitted?.admitted) dropUnused();
    }
  }

  private async prepare(
    { organization, workspace }: Caller,
    { id, content, name, reference, ...intake }: Intake,
    { options }: AdmissionRequest,
    signature?: Buffer,
  ): Promise<AdmittedDocument> {
    const upload = id === undefined ? undefined : await this.uploads.stored(workspace.id, id);
    const hash = upload?.sha256 ?? intake.sha256;
    const slices = content
      ? this.blobs.slicesOf(content)
      : this.blobs.download(organization.id, [upload!.blobId]);
    const heads = { document: await headOf(slices), signature: signature?.subarray(0, HEAD_BYTES) };
    const detached = reference && signature && (await sha256(signature)).toString('hex');
    const repeatMustMatch = ['extension', hash, options.level, detached];
    return {
      id: newId('sig'),
      // A worker reads the whole file, and then records the format for certain.
      format: formatOfSigned(heads).name,
      name: name ?? upload?.name ?? undefined,
      size: upload?.size ?? content?.size,
      sha256: hash,
      reference,
      requestDigest: reference && this.fingerprints.of('reference', repeatMustMatch),
      blob: content && (await this.blobs.blobOf(organization.id, content)),
      blobId: upload?.blobId,
    };
  }
}

async function headOf(slices: AsyncIterable<Buffer>): Promise<Buffer> {
  for await (const slice of slices) return slice.subarray(0, HEAD_BYTES);
  return Buffer.alloc(0);
}
