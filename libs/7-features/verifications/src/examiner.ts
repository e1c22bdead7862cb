import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { CertificateSources } from '#credentials';
import { MIB } from '#data';
import { DocumentRejected } from '#errors';
import { isRejection } from '#formats';
import { type Deadline, KeyedLimit } from '#lifecycle';
import { SourceAnswers } from './source-answers.js';
import { type InTurn, VerifierBusy } from './verification-turns.js';
import { type Pass, type Terms, VERIFY_TASK, verifyWithAnswers } from './verify-task.js';

/**
 * How many of an organization's verifications may fetch revocation data at once. This bounds their
 * connections and the memory for the answers.
 */
const ASKING_AT_ONCE = 8;
/** Enough for the chains of a few signers and their timestamps. */
const RECENT_QUERIES = 16;

export interface Examination {
  organizationId: string;
  /** Returns a new buffer on each call, since the buffer is transferred to a thread. */
  load: () => Promise<Buffer>;
  terms: Terms;
  inTurn: InTurn;
  deadline: Deadline;
}

/**
 * Builds a report in passes. Each pass runs in a thread and lists the revocation answers that it is
 * missing. They are fetched here, without holding a thread or a turn, and given to the next pass.
 * The first pass gets the cached answers that the organization needed lately, so that a run of files
 * from the same signers takes one pass each.
 */
@Injectable()
export class Examiner {
  private readonly asking = new KeyedLimit(ASKING_AT_ONCE);
  /** By organization, the newest last. */
  private readonly recent = new LRUCache<string, [key: string, sharedKey: string][]>({
    maxSize: 4 * MIB,
    sizeCalculation: (keys, id) => id.length + keys.join().length,
  });

  constructor(private readonly sources: CertificateSources) {}

  examine(examination: Examination): Promise<Pass['report']> {
    return examination.deadline.race(this.inPasses(examination), () => {
      throw new VerifierBusy();
    });
  }

  private async inPasses(examination: Examination): Promise<Pass['report']> {
    const { organizationId } = examination;
    const answers = new SourceAnswers(this.sources, organizationId);
    answers.guess(this.recent.get(organizationId) ?? []);
    let pass = await runPass(examination, answers);
    if (pass.wanted.length === 0) return pass.report;

    return this.asking.run(organizationId, async () => {
      while (pass.wanted.length > 0 && answers.mayAsk) {
        if (examination.deadline.hasPassed) throw new VerifierBusy();
        await answers.ask(pass.wanted);
        pass = await runPass(examination, answers);
      }
      answers.share(pass);
      const keys = new Map([...(this.recent.get(organizationId) ?? []), ...answers.sharedKeys]);
      this.recent.set(organizationId, [...keys].slice(-RECENT_QUERIES));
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
    throw isRejection(error) ? new DocumentRejected(error.reason, error.message) : error;
  }
}
