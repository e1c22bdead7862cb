import { Injectable } from '@nestjs/common';
import { type Caller, WorkspaceSettings } from '#accounts';
import { Database } from '#database';
import { type Sample, SAMPLE_TASK, type SampleOrder } from '#formats';
import { Deadline } from '#lifecycle';
import type { Placement } from '#pdf';
import { type PictureFile, Pictures } from '#pictures';
import { IMAGE_FIELD, pictureBoxOf } from './admit/appearance-picture.js';
import { STAMP_WAIT_MS, StampChecks } from './admit/stamp-checks.js';
import { FORMAT_TASK, runOnWhole, type TaskOrder } from './sign/format-task.js';
import { rethrowRejection } from './sign/stored-document.js';

export interface StampPreviewOrder {
  pageWidth: number;
  pageHeight: number;
  /** Gives the signer's name. Without it, the workspace's default does. */
  credentialId?: string;
  reason?: string;
  location?: string;
  appearance: Placement & { text?: string; timeZone?: string; image?: PictureFile };
  emptyFields?: Placement[];
}

/** Shows how a stamp will look. No key is used, and nothing is stored or counted. */
@Injectable()
export class StampPreviews {
  constructor(
    private readonly database: Database,
    private readonly settings: WorkspaceSettings,
    private readonly pictures: Pictures,
    private readonly stamps: StampChecks,
  ) {}

  async draw({ organization, workspace }: Caller, order: StampPreviewOrder): Promise<Sample> {
    const { reason, location, emptyFields = [] } = order;
    const { image: file, ...appearance } = order.appearance;
    const turn = { organizationId: organization.id, startBy: Deadline.in(STAMP_WAIT_MS) };
    await this.stamps.check(turn, { appearance, reason, location });
    const box = pictureBoxOf(appearance, false);
    const image = file && (await this.pictures.prepare({ ...turn, field: IMAGE_FIELD }, file, box));
    const input: SampleOrder = {
      ...(await this.signerOf(workspace.id, order.credentialId)),
      page: { width: order.pageWidth, height: order.pageHeight },
      appearance: { ...appearance, image },
      ...{ reason, location, emptyFields },
    };
    const task: TaskOrder = { ...SAMPLE_TASK, input, quick: false };
    const sample = await this.stamps
      .inThread(organization.id, turn.startBy, (run) =>
        run({ module: FORMAT_TASK, run: runOnWhole }, Buffer.alloc(0), task),
      )
      .catch(rethrowRejection);
    return sample as Sample;
  }

  private async signerOf(
    workspaceId: string,
    credentialId?: string,
  ): Promise<Pick<SampleOrder, 'chain' | 'signerName'>> {
    const id = credentialId ?? (await this.settings.of(workspaceId)).defaultCredentialId ?? '';
    const credential = await this.database.prisma.credential.findUnique({
      where: { id, workspaceId },
      select: { certificates: true },
    });
    const certificate = credential?.certificates[0];
    return certificate ? { chain: [Buffer.from(certificate)] } : { signerName: 'The signer' };
  }
}
