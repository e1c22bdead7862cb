import { Injectable } from '@nestjs/common';
import type { Caller } from '#accounts';
import type { Page } from '#platform';
import { type SignatureFilter, SignatureRecords } from './records/signature-records.js';
import type { Signature } from './records/signature.js';
import { type SignedFile, SignedFiles } from './records/signed-files.js';

/** What a client can do with a signature that exists. */
@Injectable()
export class Signatures {
  constructor(
    private readonly records: SignatureRecords,
    private readonly files: SignedFiles,
  ) {}

  async get(caller: Caller, id: string, includePdf: boolean): Promise<Signature> {
    return this.files.present(await this.records.get(caller.workspace.id, id), includePdf);
  }

  async list(caller: Caller, filter: SignatureFilter): Promise<Page<Signature>> {
    const page = await this.records.list(caller.workspace.id, filter);
    return { ...page, data: await Promise.all(page.data.map((row) => this.files.present(row))) };
  }

  async content(caller: Caller, id: string): Promise<SignedFile> {
    return this.files.read(await this.records.get(caller.workspace.id, id));
  }
}
