import { Injectable } from '@nestjs/common';
import { slicesOf } from '#data';
import { Blobs, type StoredFile } from '#documents';
import { Gone, WrongState } from '#errors';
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

  /**
   * The same, with the stored part's first slice in hand, so that an outage shows now.
   * @param document The document's bytes, if the caller still has them.
   */
  async openPdf(row: SignatureRow, document?: Buffer): Promise<StoredFile | undefined> {
    const pdf = this.pdfOf(row);
    if (!pdf) return undefined;
    const stored = document
      ? this.blobs.stream(row.organizationId, [row.resultBlobId!])
      : pdf.content;
    const first = (await stored.next()).value as Buffer;
    return { ...pdf, content: resume([...(document ? slicesOf(document) : []), first], stored) };
  }

  /** A detached signature is small, and always goes in `result.content`. */
  async detachedContent(row: SignatureRow): Promise<Buffer | undefined> {
    if (!row.resultBlobId || row.format === 'pades') return undefined;
    return this.blobs.read(row.organizationId, row.resultBlobId);
  }

  /** The content of one that has been erased meanwhile is left out. */
  presentAll(rows: SignatureRow[]): Promise<Signature[]> {
    const present = async (row: SignatureRow): Promise<Signature> =>
      presentSignature(row, await this.detachedContent(row).catch(unlessGone));
    return Promise.all(rows.map(present));
  }
}

function unlessGone(error: unknown): undefined {
  if (!(error instanceof Gone)) throw error;
}

async function* resume(inHand: Buffer[], rest: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  yield* inHand;
  yield* rest;
}

function blobIdsOf(row: SignatureRow): string[] {
  return [row.documentBlobId, row.resultBlobId].filter((id) => id !== null);
}
