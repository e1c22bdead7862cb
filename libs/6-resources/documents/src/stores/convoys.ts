/** As many signatures as share one job. */
const MOST_DOCUMENTS = 8;
const LONGEST_WAIT_MS = 100;

interface Convoy {
  /** How many documents are still being stored. */
  storing: number;
  /** Those that are stored, and wait for the others. */
  waiting: (() => void)[];
  timer?: NodeJS.Timeout;
}

/**
 * An organization's documents are stored one after another, so each would reach the queue alone, and
 * share none of its statements. Here a stored document waits briefly for those behind it.
 */
export class Convoys {
  private readonly convoys = new Map<string, Convoy>();

  async store<Result>(organizationId: string, store: () => Promise<Result>): Promise<Result> {
    const convoy = this.convoys.get(organizationId) ?? { storing: 0, waiting: [] };
    this.convoys.set(organizationId, convoy);
    convoy.storing++;
    const result = await store().finally(() => {
      if (--convoy.storing > 0) return;
      this.convoys.delete(organizationId);
      depart(convoy);
    });
    if (convoy.storing === 0) return result;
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
