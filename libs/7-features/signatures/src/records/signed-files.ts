import { Injectable } from '@nestjs/common';
import { KIB, MIB, slicesOf } from '#data';
import { Blobs, type Content, type StoredFile } from '#documents';
import { Gone, WrongState } from '#errors';
import { packagingOf } from '#formats';
import type { SignatureRow } from './signature-row.js';
import { presentSignature, type Signature } from './signature.js';

/** A detached signature with large CRLs in it is streamed into an answer, and not held in memory. */
const MAX_HELD_BYTES = 256 * KIB;
/** An event is held whole while it is signed and sent, and receivers limit its size too. */
const MAX_EVENT_BYTES = 8 * MIB;

export interface Shown {
  signature: Signature;
  /** What belongs in `result.content`, and is not there yet. */
  file?: StoredFile;
}

/** The bytes that a signature always has in `result.content`. */
export function detachedSizeOf(row: SignatureRow): number {
  return row.resultBlobId && packagingOf(row).result === 'detached' ? row.resultSize! : 0;
}

/** Reads the result of a signature, in whichever way its packaging stores it. */
@Injectable()
export class SignedFiles {
  constructor(private readonly blobs: Blobs) {}

  of(row: SignatureRow): StoredFile {
    if (row.erasedAt) throw new Gone("signature's content");
    if (row.status === 'WAIT_SIGN') throw new WrongState('The signature is still waiting.');
    if (!row.resultBlobId) throw new WrongState('The signature failed, so it has no signed file.');

    const { contentType, extension } = packagingOf(row);
    const name = row.documentName ?? row.id;
    return {
      name: name.toLowerCase().endsWith(extension) ? name : name + extension,
      contentType,
      size: row.resultSize as number,
      sha256: (row.resultSha256 as Buffer).toString('hex'),
      content: this.blobs.download(row.organizationId, blobIdsOf(row)),
    };
  }

  /** The file to stream into `result.content`, if there is one. */
  private fileOf(row: SignatureRow, includeFile: boolean): StoredFile | undefined {
    const size = detachedSizeOf(row);
    const isStreamed = size > 0 ? size > MAX_HELD_BYTES : includeFile && row.resultBlobId;
    return isStreamed ? this.of(row) : undefined;
  }

  /**
   * Like `fileOf`, but reads the first stored slice at once, so that a storage outage is noticed
   * before the response begins.
   *
   * @param document As it was received. What is still in memory of it is not read again.
   */
  async openFile(
    row: SignatureRow,
    includeFile: boolean,
    document?: Content,
  ): Promise<StoredFile | undefined> {
    const file = this.fileOf(row, includeFile);
    if (!file) return undefined;
    const sent = packagingOf(row).result === 'appended' ? document : undefined;
    const inHand = sent?.bytes ? slicesOf(sent.bytes) : (sent?.start?.slices() ?? []);
    const from = sent?.bytes?.length ?? sent?.start?.size ?? 0;
    const stored =
      from === sent?.size
        ? this.blobs.download(row.organizationId, [row.resultBlobId!])
        : this.blobs.download(row.organizationId, blobIdsOf(row), from);
    const first = (await stored.next()).value as Buffer;
    return { ...file, content: inOrder(inHand, [first], stored) };
  }

  /** A detached signature goes in `result.content`. */
  async detachedContent(row: SignatureRow, maxBytes = MAX_HELD_BYTES): Promise<Buffer | undefined> {
    const size = detachedSizeOf(row);
    if (size === 0 || size > maxBytes) return undefined;
    return this.blobs.read(row.organizationId, row.resultBlobId!);
  }

  async show(row: SignatureRow, includeFile = false): Promise<Shown> {
    const signature = presentSignature(row, await this.detachedContent(row));
    return { signature, file: this.fileOf(row, includeFile) };
  }

  /** A signature that was erased since its row was read is shown without content. */
  showAll(rows: SignatureRow[]): Promise<Shown[]> {
    const show = async (row: SignatureRow): Promise<Shown> =>
      (await this.show(row).catch(unlessGone)) ?? { signature: presentSignature(row) };
    return Promise.all(rows.map(show));
  }

  async forEvent(row: SignatureRow): Promise<Signature> {
    return presentSignature(row, await this.detachedContent(row, MAX_EVENT_BYTES));
  }
}

function unlessGone(error: unknown): undefined {
  if (!(error instanceof Gone)) throw error;
}

async function* inOrder(
  ...parts: (Iterable<Buffer> | AsyncIterable<Buffer>)[]
): AsyncGenerator<Buffer> {
  for (const part of parts) yield* part;
}

function blobIdsOf(row: SignatureRow): string[] {
  const start = packagingOf(row).result === 'appended' ? row.documentBlobId : null;
  return [start, row.resultBlobId].filter((id) => id !== null);
}
