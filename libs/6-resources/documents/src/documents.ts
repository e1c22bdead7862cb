import { Injectable } from '@nestjs/common';
import { AuditLog, type Caller } from '#accounts';
import { freeBytes, newId } from '#data';
import {
  CommitInDoubt,
  Database,
  mapPage,
  type Page,
  type PageRequest,
  readPage,
  type Rows,
} from '#database';
import { Gone, NotFound } from '#errors';
import { BlobParameters } from './content/blob-parameters.js';
import { Blobs } from './content/blobs.js';
import type { Content } from './content/content-writer.js';
import { LooseObjects } from './stores/loose-objects.js';
import { StorageFull } from './storage-use.js';
import type { StoredFile } from './stored-file.js';

/** What clients see of an upload. */
export interface Document {
  id: string;
  name: string | null;
  size: number;
  sha256: string;
  createdAt: Date;
}

export interface StoredDocument extends Document {
  blobId: string;
}

/** Documents uploaded once, to be named by id later. */
@Injectable()
export class Documents {
  constructor(
    private readonly database: Database,
    private readonly blobs: Blobs,
    private readonly objects: LooseObjects,
    private readonly audit: AuditLog,
  ) {}

  /** @param claimFor The claim of the call's idempotency key, which is committed with the upload. */
  async upload(
    { organization, workspace, limits }: Caller,
    { name, content }: { name?: string; content: Content },
    claimFor: (id: string) => object | undefined,
  ): Promise<Document> {
    const blob = await this.blobs.blobOf(organization.id, content);
    const takeBack = await this.objects.offload([blob]);
    const document = {
      id: newId('doc'),
      name: name ?? null,
      size: content.size,
      sha256: content.sha256.toString('hex'),
      createdAt: new Date(),
    };
    const blobs = new BlobParameters();
    const entry = blobs.add(blob);
    const claim = claimFor(document.id);
    await this.database
      .query(`SELECT store_document($1, $2, $3, $4, ${blobs.arrayAfter(4)})`, [
        { ...document, workspaceId: workspace.id },
        entry,
        JSON.stringify(claim ? [claim] : []),
        limits['storage-bytes'],
        ...blobs.ciphertexts,
      ])
      .catch((error: unknown) => {
        takeBack();
        return StorageFull.rethrow(error);
      })
      .catch(CommitInDoubt.rethrow)
      .finally(() => freeBytes(blob.ciphertext));
    return document;
  }

  /** Like `get`, but also finds an upload that has been erased. */
  async recall(workspaceId: string, id: string): Promise<Document> {
    return present(await this.row(workspaceId, id));
  }

  async stored(workspaceId: string, id: string): Promise<StoredDocument> {
    const row = await this.row(workspaceId, id);
    if (!row.blobId) throw new Gone('document');
    return { ...present(row), blobId: row.blobId };
  }

  async get(workspaceId: string, id: string): Promise<Document> {
    const { blobId, ...document } = await this.stored(workspaceId, id);
    return document;
  }

  async content({ organization, workspace }: Caller, id: string): Promise<StoredFile> {
    const { name, size, sha256, blobId } = await this.stored(workspace.id, id);
    const contentType = /\.pdf$/i.test(name ?? '') ? 'application/pdf' : 'application/octet-stream';
    const content = this.blobs.download(organization.id, [blobId]);
    return { name: name ?? id, contentType, size, sha256, content };
  }

  async list(workspaceId: string, request: PageRequest): Promise<Page<Document>> {
    const page = await readPage(request, ({ where, order }) =>
      this.database.prisma.document.findMany({
        where: { ...where, workspaceId, blobId: { not: null } },
        ...order,
      }),
    );
    return mapPage(page, present);
  }

  /** Signatures made from the upload keep their own reference to its content. */
  async erase(caller: Caller, id: string): Promise<void> {
    await this.row(caller.workspace.id, id);
    await this.audit.recording(caller, [{ action: 'document.erased', targetId: id }]).query(
      `SELECT id FROM (
         SELECT id FROM documents WHERE id = $1 AND blob_id IS NOT NULL FOR NO KEY UPDATE
       ) unerased, erase_document(id)`,
      [id],
    );
  }

  private async row(workspaceId: string, id: string): Promise<Rows.Document> {
    const row = await this.database.prisma.document.findUnique({ where: { id, workspaceId } });
    if (!row) throw new NotFound('document');
    return row;
  }
}

function present({ id, name, size, sha256, createdAt }: Rows.Document): Document {
  return { id, name, size, sha256: Buffer.from(sha256).toString('hex'), createdAt };
}
