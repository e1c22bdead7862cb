import { setImmediate } from 'node:timers/promises';

let latest: Promise<void> = Promise.resolve();

/**
 * Await this before each piece of bulk work. One caller goes on in each round of the event loop, in
 * order of arrival, so that many large documents hold the loop no longer than one does.
 */
export function loopTurn(): Promise<void> {
  return (latest = latest.then(() => setImmediate()));
}
