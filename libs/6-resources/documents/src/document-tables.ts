import { Injectable } from '@nestjs/common';
import { OwnsTables, type TableOwner } from '#database';
import { LooseObjects } from './stores/loose-objects.js';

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
    storageBytes: 'size',
  },
  storage_counts: { erasedWith: 'organization' },
  content_segments: {
    notTenantData: 'Like a bucket: its objects are swept once their keys are gone.',
  },
  loose_objects: { notTenantData: 'Random names of objects to delete, whose keys are gone.' },
})
export class DocumentTables implements TableOwner {
  readonly purges = { 'sweep-objects': (forMs: number) => this.objects.sweep(forMs) };

  constructor(private readonly objects: LooseObjects) {}
}
