import { Module } from '@nestjs/common';
import { AccountsModule } from '#accounts';
import { Config } from '#config';
import { Database } from '#database';
import { WriteFaults } from '#lifecycle';
import { Log } from '#log';
import { InstallationSecrets } from '#vault';
import { Blobs } from './content/blobs.js';
import { Ciphertexts } from './content/ciphertexts.js';
import { DocumentTables } from './document-tables.js';
import { Documents } from './documents.js';
import { StorageUse } from './storage-use.js';
import { LooseObjects } from './stores/loose-objects.js';
import { SharedOffloads } from './stores/shared-offloads.js';
import { Stores } from './stores/stores.js';

const exported = [Blobs, Documents, LooseObjects, SharedOffloads, StorageUse];

@Module({
  imports: [AccountsModule],
  providers: [
    ...exported,
    Ciphertexts,
    DocumentTables,
    {
      provide: Stores,
      useFactory: Stores.open,
      inject: [Config, Database, InstallationSecrets, Log, WriteFaults],
    },
  ],
  exports: exported,
})
export class DocumentsModule {}
