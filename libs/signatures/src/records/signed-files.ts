import { Injectable } from '@nestjs/common';
import { Blobs, type StoredFile } from '#documents';
import { Gone, WrongState } from '#platform';
import type { SignatureRow } from './signature-row.js';
import { FILE_TYPES, presentSignature, type Signature } from './signature.js';

/** A signed file is stored as its document and the tail that follows it. */
@Injectable()
export class SignedFiles {
  constructor(private readonly blobs: Blobs) {}

  of(row: SignatureRow): StoredFile {
    if (row.erasedAt) throw new Gone("signature's content");
    if (row.status === 'WAIT_SIGN') throw new WrongState('The signature is still waiting.');
    if (!row.resultBlobId) throw new WrongState('The signature failed, so it has no signed file.');

    const { contentType, extension } = FILE_TYPES[row.format];
    const name = row.documentName ?? row.id;
    return {
      name: name.toLowerCase().endsWith(extension) ? name : name + extension,
      contentType,
      size: row.resultSize as number,
      sha256: (row.resultSha256 as Buffer).toString('hex'),
      content: this.blobs.stream(row.organizationId, blobIdsOf(row)),
    };
  }

  /** What goes in `result.content`: a detached signature always, and a PDF when it is asked for. */
  async inlineContent(row: SignatureRow, includePdf: boolean): Promise<Buffer | undefined> {
    if (!row.resultBlobId || (row.format === 'pades' && !includePdf)) return undefined;
    const parts = blobIdsOf(row).map((id) => this.blobs.read(row.organizationId, id));
    return Buffer.concat(await Promise.all(parts));
  }

  async presentAll(rows: SignatureRow[]): Promise<Signature[]> {
    const detached = rows.filter(({ format }) => format !== 'pades');
    const contents = await this.blobs.readSmall(detached.flatMap((row) => row.resultBlobId ?? []));
    return rows.map((row) => presentSignature(row, contents.get(row.resultBlobId ?? '')));
  }
}

function blobIdsOf(row: SignatureRow): string[] {
  return [row.documentBlobId, row.resultBlobId].filter((id) => id !== null);
}
