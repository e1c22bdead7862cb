import { Injectable } from '@nestjs/common';
import { OwnsTables, type TableOwner } from '#database';
import { LooseObjects } from './loose-objects.js';

@Injectable()
@OwnsTables({
  documents: {
    erasedWith: 'workspace',
    eraser: 'delete_documents',
    retention: { oldest: 'oldest_document', eraser: 'erase_old_documents' },
  },
  // A blob is deleted with its last reference, which is in one of the organization's workspaces.
  blobs: {
    goesWith: 'workspaces',
    storageBytes: 'coalesce(object_size, octet_length(ciphertext))',
  },
  storage_counts: { erasedWith: 'organization' },
  loose_objects: { notTenantData: 'Random names of objects to delete, whose keys are gone.' },
})
export class DocumentTables implements TableOwner {
  readonly purges = { 'sweep-objects': (forMs: number) => this.objects.sweep(forMs) };

  constructor(private readonly objects: LooseObjects) {}
}
