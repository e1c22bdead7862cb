import { Injectable } from '@nestjs/common';
import type { Caller } from '#accounts';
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
    if (content.size === 0) throw new InvalidField('content', 'is empty');
    return this.idempotency.once(workspace.id, call, {
      content: ['document', name, content.sha256.toString('hex')],
      create: (claim) =>
        this.documents.upload(caller, { name, content }, (id) => claim?.entryFor(id)),
      memoOf: () => ({}),
      recall: (id) => this.documents.recall(workspace.id, id),
    });
  }
}
