import { Injectable } from '@nestjs/common';
import type { Caller } from '#accounts';
import { sha256 } from '#data';
import { type Document, Documents } from '#documents';
import { InvalidField } from '#errors';
import { Idempotency, type IdempotentCall, type Once } from '#idempotency';
import type { NewDocument } from './document.inputs.js';

/**
 * Combines uploads with idempotency. Their libraries share a tier, so neither can import the other.
 */
@Injectable()
export class Uploads {
  constructor(
    private readonly documents: Documents,
    private readonly idempotency: Idempotency,
  ) {}

  async upload(
    caller: Caller,
    { name, content }: NewDocument,
    call: IdempotentCall,
  ): Promise<Once<Document>> {
    const { workspace } = caller;
    if (content.length === 0) throw new InvalidField('content', 'is empty');
    const upload = { name, content, sha256: await sha256(content) };
    return this.idempotency.once(workspace.id, call, {
      content: ['document', name, upload.sha256.toString('hex')],
      create: (claim) => this.documents.upload(caller, upload, (id) => claim?.entryFor(id)),
      memoOf: () => ({}),
      recall: (id) => this.documents.recall(workspace.id, id),
    });
  }
}
