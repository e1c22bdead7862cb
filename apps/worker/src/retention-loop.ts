import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '#database';
import { Deadline, Lifecycle } from '#lifecycle';

const EVERY_MS = 1000;
const WORKSPACES_A_SURVEY = 200;
const STEP = 100;
const ERASERS = ['erase_old_signatures', 'erase_old_documents', 'erase_old_verifications'];

/** Erases what is past its workspace's retention. Workspaces take turns, a bounded step each. */
@Injectable()
export class RetentionLoop implements OnApplicationBootstrap {
  private surveyedUpTo = '';
  /** The workspaces that have something to erase, in the order of their turns. */
  private readonly overdue = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.repeat('enforce-retention', EVERY_MS, async () => {
      await this.survey();
      await this.takeTurns(Deadline.in(EVERY_MS));
    });
  }

  private async survey(): Promise<void> {
    const workspaces = await this.database.query<{ id: string; overdue: boolean }>(
      'SELECT * FROM survey_retention($1, $2)',
      [this.surveyedUpTo, WORKSPACES_A_SURVEY],
    );
    for (const { id, overdue } of workspaces) if (overdue) this.overdue.add(id);
    this.surveyedUpTo = workspaces[WORKSPACES_A_SURVEY - 1]?.id ?? '';
  }

  private async takeTurns(until: Deadline): Promise<void> {
    // A set's iterator also reaches what is added again, at the back.
    for (const id of this.overdue) {
      if (until.hasPassed) return;
      this.overdue.delete(id);
      if (await this.eraseStep(id)) this.overdue.add(id);
    }
  }

  /** True if there may be more. A statement for each kind, since each orders its own locks. */
  private async eraseStep(workspaceId: string): Promise<boolean> {
    let hasMore = false;
    for (const eraser of ERASERS) {
      const [row] = await this.database.query<{ erased: number }>(
        `SELECT ${eraser}($1, $2) AS erased`,
        [workspaceId, STEP],
      );
      hasMore ||= row!.erased === STEP;
    }
    return hasMore;
  }
}
