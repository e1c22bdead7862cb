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

  /** The signed PDF, if there is one. */
  pdfOf(row: SignatureRow): StoredFile | undefined {
    return row.format === 'pades' && row.resultBlobId ? this.of(row) : undefined;
  }

  /** The same with its first slice in hand, so that an outage shows now. */
  async openPdf(row: SignatureRow): Promise<StoredFile | undefined> {
    const pdf = this.pdfOf(row);
    return pdf && { ...pdf, content: resume(await pdf.content.next(), pdf.content) };
  }

  /** A detached signature is small, and always goes in `result.content`. */
  async detachedContent(row: SignatureRow): Promise<Buffer | undefined> {
    if (!row.resultBlobId || row.format === 'pades') return undefined;
    return this.blobs.read(row.organizationId, row.resultBlobId);
  }

  async presentAll(rows: SignatureRow[]): Promise<Signature[]> {
    const detached = rows.filter(({ format }) => format !== 'pades');
    const contents = await this.blobs.readSmall(detached.flatMap((row) => row.resultBlobId ?? []));
    return rows.map((row) => presentSignature(row, contents.get(row.resultBlobId ?? '')));
  }
}

async function* resume(
  first: IteratorResult<Buffer>,
  rest: AsyncIterable<Buffer>,
): AsyncGenerator<Buffer> {
  if (!first.done) yield first.value;
  yield* rest;
}

function blobIdsOf(row: SignatureRow): string[] {
  return [row.documentBlobId, row.resultBlobId].filter((id) => id !== null);
}
