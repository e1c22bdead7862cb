import { Gathering } from '#lifecycle';

const MOST_DOCUMENTS = 8;

/**
 * An organization's documents are stored, or read, one after another, so each would go on alone, and
 * share none of the statements that follow. Here a document waits briefly for those behind it.
 */
export class Convoys extends Gathering {
  constructor() {
    super({
      maxWaitMs: 100,
      areEnough: (finished, running) => finished === MOST_DOCUMENTS || running === 0,
    });
  }
}
