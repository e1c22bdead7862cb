import { Module } from '@nestjs/common';
import { AccountsModule } from '#accounts';
import { Config } from '#config';
import { Database } from '#database';
import { Log } from '#log';
import { DocumentTables } from './document-tables.js';
import { Blobs } from './blobs.js';
import { Bucket } from './bucket.js';
import { Ciphertexts } from './ciphertexts.js';
import { Documents } from './documents.js';
import { LooseObjects } from './loose-objects.js';
import { openBucket } from './open-bucket.js';
import { StorageUse } from './storage-use.js';

const exported = [Blobs, Documents, LooseObjects, StorageUse];

@Module({
  imports: [AccountsModule],
  providers: [
    ...exported,
    Ciphertexts,
    DocumentTables,
    { provide: Bucket, useFactory: openBucket, inject: [Config, Database, Log] },
  ],
  exports: exported,
})
export class DocumentsModule {}
