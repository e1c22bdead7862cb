import { Module } from '@nestjs/common';
import { Blobs } from './blobs.js';

const providers = [Blobs];

@Module({ providers, exports: providers })
export class DocumentsModule {}
