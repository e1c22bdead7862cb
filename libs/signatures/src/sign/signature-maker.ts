import { Injectable } from '@nestjs/common';
import { type CmsBuilder, type SignFunction, signPdf } from '#ades';
import { Blobs, type NewBlob } from '#documents';
import { PdfRejected } from '#pdf';
import { DocumentRejected, sha256, Vault } from '#platform';
import type { PdfOptions } from '../admit/signature-request.js';
import type { Claim } from '../schedule/slots.js';

/** A detached signature follows nothing: it is the whole file. */
const NO_BYTES = Buffer.alloc(0);

export interface MadeSignature {
  /** What follows the document's bytes. */
  tail: NewBlob;
  /** Of the whole signed file. */
  size: number;
  sha256: Buffer;
}

/** Makes the signed file in the format asked for, with one use of the key. */
@Injectable()
export class SignatureMaker {
  constructor(
    private readonly blobs: Blobs,
    private readonly vault: Vault,
  ) {}

  async make(claim: Claim, cms: CmsBuilder, sign: SignFunction): Promise<MadeSignature> {
    if (claim.documentSize === 0) throw new DocumentRejected('empty', 'The document is empty.');
    const document = claim.documentBlobId
      ? await this.blobs.read(claim.organizationId, claim.documentBlobId)
      : NO_BYTES;
    const digest = claim.documentSha256;
    const tail = await {
      pades: () => this.signPdf(claim, document, cms, sign),
      cades: () => cms.build(digest, sign, new Date()),
      raw: () => sign({ digest }),
    }[claim.format]();
    return {
      tail: await this.blobs.encrypt(tail),
      size: document.length + tail.length,
      sha256: await sha256(document, tail),
    };
  }

  private async signPdf(
    { sealedOptions, workspaceId }: Claim,
    document: Buffer,
    cms: CmsBuilder,
    sign: SignFunction,
  ): Promise<Buffer> {
    const options =
      sealedOptions && (this.vault.openJson(sealedOptions, workspaceId) as PdfOptions);
    try {
      return await signPdf(document, { ...options, signingTime: new Date() }, cms, sign);
    } catch (error) {
      throw error instanceof PdfRejected
        ? new DocumentRejected(error.reason, error.message)
        : error;
    }
  }
}
