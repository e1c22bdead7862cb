export type { FetchParts } from './part-line.js';
export { type RunInThread, Threads } from './threads.js';
