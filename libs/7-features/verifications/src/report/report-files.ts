import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import type { Caller } from '#accounts';
import { sha256, slicesOf } from '#data';
import type { StoredFile } from '#documents';
import { VerificationRecords } from '../verification-records.js';
import { VerificationTurns } from '../verification-turns.js';
import { REPORT_TASK, reportPdf } from './report-task.js';

/** Makes a verification's PDF on each request. It queues with the organization's verifications. */
@Injectable()
export class ReportFiles {
  constructor(
    private readonly records: VerificationRecords,
    private readonly turns: VerificationTurns,
  ) {}

  async of({ organization, workspace }: Caller, id: string): Promise<StoredFile> {
    const task = { module: REPORT_TASK, run: reportPdf };
    const pdf = await this.turns.admit(organization.id, 0, (inTurn) =>
      inTurn(async (run) => run(task, Buffer.alloc(0), await this.records.get(workspace.id, id))),
    );
    return {
      name: `${id}.pdf`,
      contentType: 'application/pdf',
      size: pdf.length,
      sha256: (await sha256(pdf)).toString('hex'),
      content: Readable.from(slicesOf(pdf))[Symbol.asyncIterator](),
    };
  }
}
