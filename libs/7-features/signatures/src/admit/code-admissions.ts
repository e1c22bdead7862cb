import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type Deadline, Lifecycle, pause } from '#lifecycle';
import type { Hold } from '../schedule/claim.js';
import { Scheduler } from '../schedule/scheduler.js';
import { Slots } from '../schedule/slots.js';
import { SignerBusy, SignerDown } from '../signature-errors.js';
import type { Admission, Admitted } from './admission.js';
import { AdmissionStore } from './admission-store.js';
import { CodeHandover } from './code-handover.js';

const ASK_EVERY_MS = 40;

/** A one-time code never waits: its signature is admitted straight into a slot, or not at all. */
@Injectable()
export class CodeAdmissions {
  constructor(
    private readonly slots: Slots,
    private readonly store: AdmissionStore,
    private readonly codes: CodeHandover,
    private readonly scheduler: Scheduler,
    private readonly lifecycle: Lifecycle,
  ) {}

  async admit(admission: Admission, code: string, deadline: Deadline): Promise<Admitted> {
    const hold = { signer: admission.signer, token: randomUUID() };
    const { id } = admission.documents[0]!;
    let admitted: Admitted | undefined;
    try {
      await this.reserve(hold, admission.organizationId);
      await this.codes.put(id, code);
      admitted = await this.store.commit({ ...admission, slotToken: hold.token }, deadline);
      return admitted;
    } finally {
      if (admitted?.admitted) this.scheduler.dispatch(hold.signer, [{ id, lane: 'interactive' }]);
      else void this.lifecycle.inBackground('release-slot', this.release(hold));
    }
  }

  private async reserve(hold: Hold, organizationId: string): Promise<void> {
    for (;;) {
      const answer = await this.slots.reserve(hold, organizationId);
      if (answer === 'reserved') return;
      if (answer === 'busy') throw new SignerBusy();
      if (answer === 'down') throw new SignerDown(hold.signer);
      await pause(ASK_EVERY_MS);
    }
  }

  private async release(hold: Hold): Promise<void> {
    await this.slots.giveBack(hold);
    this.scheduler.fillSlots(hold.signer);
  }
}
