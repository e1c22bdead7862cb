import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { KeyedLimit } from '#lifecycle';
import { evidencePdf } from '#pades';
import { PdfTasks } from '../sender/pdf-tasks.js';
import { Timeline } from '../store/timeline.js';
import type { StoredRequest } from '../store/stored-request.js';
import { evidenceOf } from './evidence-of.js';

/** More would only wait for a thread, and that wait has a time limit. */
const DRAWINGS_PER_ORGANIZATION = 4;

/** Draws the evidence of a request that has ended. */
@Injectable()
export class EvidenceFiles {
  private readonly drawings = new KeyedLimit(DRAWINGS_PER_ORGANIZATION);

  constructor(
    private readonly database: Database,
    private readonly timeline: Timeline,
    private readonly tasks: PdfTasks,
  ) {}

  draw(request: StoredRequest): Promise<Buffer> {
    return this.drawings.run(request.organizationId, () => this.drawNow(request));
  }

  private async drawNow(request: StoredRequest): Promise<Buffer> {
    const { organizationId } = request;
    // The organization's own name, which the operator knows it by, and not a brand.
    const [{ name }] = (await this.database.query('SELECT name FROM organizations WHERE id = $1', [
      organizationId,
    ])) as [{ name: string }];
    const evidence = evidenceOf(request, name, await this.timeline.all(request.id));
    return this.tasks.alone(organizationId, evidencePdf, evidence);
  }
}
