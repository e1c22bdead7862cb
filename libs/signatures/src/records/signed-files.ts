import { Injectable } from '@nestjs/common';
import { Blobs } from '#documents';
import { Gone, WrongState } from '#platform';
import type { SignatureRow } from './signature-row.js';
import { FILE_TYPES, presentSignature, type Signature } from './signature.js';

export interface SignedFile {
  name: string;
  contentType: string;
  sha256: Buffer;
  content: Buffer;
}

/** A signed file is stored as its document and the tail that follows it. */
@Injectable()
export class SignedFiles {
  constructor(private readonly blobs: Blobs) {}

  async read(row: SignatureRow): Promise<SignedFile> {
    if (row.erasedAt) throw new Gone("signature's content");
    if (row.status === 'WAIT_SIGN') throw new WrongState('The signature is still waiting.');
    if (!row.resultBlobId) throw new WrongState('The signature failed, so it has no signed file.');

    const blobIds = [row.documentBlobId, row.resultBlobId].filter((id) => id !== null);
    const { contentType, extension } = FILE_TYPES[row.format];
    const name = row.documentName ?? row.id;
    return {
      name: name.toLowerCase().endsWith(extension) ? name : name + extension,
      contentType,
      sha256: row.resultSha256 as Buffer,
      content: Buffer.concat(await Promise.all(blobIds.map((id) => this.blobs.read(id)))),
    };
  }

  /** The signature object, with `result.content` where it is asked for. */
  async present(row: SignatureRow, includePdf = false): Promise<Signature> {
    const withContent = row.resultBlobId && includePdf;
    return presentSignature(row, withContent ? (await this.read(row)).content : undefined);
  }
}
