import { Injectable } from '@nestjs/common';
import { CertificateSources } from '#credentials';
import { DocumentRejected } from '#errors';
import { type Deadline, KeyedLimit } from '#lifecycle';
import type { PdfRejected } from '#pdf';
import type { VerificationReport } from '#pki';
import { SourceAnswers } from './source-answers.js';
import { type InTurn, VerifierBusy } from './verification-turns.js';
import { type Pass, type Terms, VERIFY_TASK, verifyWithAnswers } from './verify-task.js';

/** Of one organization's verifications. It bounds their connections, and their answers' memory. */
const ASKING_AT_ONCE = 8;

export interface Examination {
  organizationId: string;
  /** Answers a new buffer each time, since a thread keeps the one that it is given. */
  load: () => Promise<Buffer>;
  terms: Terms;
  inTurn: InTurn;
  deadline: Deadline;
}

/**
 * Makes a report in passes. A pass runs in a thread and names the revocation answers that it
 * lacked. They are fetched here, holding neither thread nor turn, and the next pass has them.
 */
@Injectable()
export class Examiner {
  private readonly asking = new KeyedLimit(ASKING_AT_ONCE);

  constructor(private readonly sources: CertificateSources) {}

  examine(examination: Examination): Promise<VerificationReport> {
    return examination.deadline.race(this.inPasses(examination), () => {
      throw new VerifierBusy();
    });
  }

  private async inPasses(examination: Examination): Promise<VerificationReport> {
    const answers = new SourceAnswers(this.sources);
    let pass = await runPass(examination, answers);
    if (pass.wanted.length === 0) return pass.report;

    return this.asking.run(examination.organizationId, async () => {
      while (pass.wanted.length > 0 && answers.mayAsk) {
        if (examination.deadline.hasPassed) throw new VerifierBusy();
        await answers.ask(pass.wanted);
        pass = await runPass(examination, answers);
      }
      answers.share(pass);
      return pass.report;
    });
  }
}

async function runPass(
  { load, terms, inTurn, deadline }: Examination,
  { known }: SourceAnswers,
): Promise<Pass> {
  const task = { module: VERIFY_TASK, run: verifyWithAnswers };
  try {
    return await inTurn(async (run) => {
      if (deadline.hasPassed) throw new VerifierBusy();
      return run(task, await load(), { ...terms, ...known });
    });
  } catch (error) {
    const { name, reason, message } = error as PdfRejected;
    throw name === 'PdfRejected' ? new DocumentRejected(reason, message) : error;
  }
}
