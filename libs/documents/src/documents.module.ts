import { Module } from '@nestjs/common';
import { Blobs } from './blobs.js';
import { Documents } from './documents.js';

const providers = [Blobs, Documents];

@Module({ providers, exports: providers })
export class DocumentsModule {}
