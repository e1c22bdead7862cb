/** As many signatures as share one job. */
const MOST_DOCUMENTS = 8;
const LONGEST_WAIT_MS = 100;

interface Convoy {
  /** How many documents are still at the store. */
  open: number;
  /** Those that are done, and wait for the others. */
  waiting: (() => void)[];
  timer?: NodeJS.Timeout;
}

/**
 * An organization's documents are stored, or read, one after another, so each would go on alone, and
 * share none of the statements that follow. Here a document waits briefly for those behind it.
 */
export class Convoys {
  private readonly convoys = new Map<string, Convoy>();

  async run<Result>(organizationId: string, step: () => Promise<Result>): Promise<Result> {
    const convoy = this.convoys.get(organizationId) ?? { open: 0, waiting: [] };
    this.convoys.set(organizationId, convoy);
    convoy.open++;
    const result = await step().finally(() => {
      if (--convoy.open > 0) return;
      this.convoys.delete(organizationId);
      depart(convoy);
    });
    if (convoy.open === 0) return result;
    return new Promise((resolve) => {
      if (convoy.waiting.push(() => resolve(result)) === MOST_DOCUMENTS) depart(convoy);
      else convoy.timer ??= setTimeout(depart, LONGEST_WAIT_MS, convoy);
    });
  }
}

function depart(convoy: Convoy): void {
  clearTimeout(convoy.timer);
  convoy.timer = undefined;
  for (const go of convoy.waiting.splice(0)) go();
}
