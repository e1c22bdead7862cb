import { Injectable } from '@nestjs/common';
import { Blobs } from '#documents';
import { Gone, WrongState } from '#platform';
import type { SignatureRow } from './signature-row.js';
import { presentSignature, type Signature, type SignedFile, signedFile } from './signature.js';

/** A signed file is stored as its document and the tail that follows it. */
@Injectable()
export class SignedFiles {
  constructor(private readonly blobs: Blobs) {}

  async read(row: SignatureRow): Promise<SignedFile> {
    if (row.erasedAt) throw new Gone("signature's content");
    if (row.status === 'WAIT_SIGN') throw new WrongState('The signature is still waiting.');
    if (!row.resultBlobId) throw new WrongState('The signature failed, so it has no signed file.');

    const blobIds = [row.documentBlobId, row.resultBlobId].filter((id) => id !== null);
    const parts = await Promise.all(blobIds.map((id) => this.blobs.read(id)));
    return signedFile(row, Buffer.concat(parts));
  }

  /** What goes in `result.content`: a detached signature always, and a PDF when it is asked for. */
  async inlineContent(row: SignatureRow, includePdf: boolean): Promise<Buffer | undefined> {
    if (!row.resultBlobId || (row.format === 'pades' && !includePdf)) return undefined;
    return (await this.read(row)).content;
  }

  async presentAll(rows: SignatureRow[]): Promise<Signature[]> {
    const detached = rows.filter(({ format }) => format !== 'pades');
    const contents = await this.blobs.readSmall(detached.flatMap((row) => row.resultBlobId ?? []));
    return rows.map((row) => presentSignature(row, contents.get(row.resultBlobId ?? '')));
  }
}
