// A verification in ordinary words, for its PDF report and for the dashboard. It runs in browsers
// too, so it imports only types.
export type * from './account.js';
export { explain } from './explain.js';
export { commonNameOf } from './text.js';
