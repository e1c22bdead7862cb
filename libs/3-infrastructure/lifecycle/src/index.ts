export { Deadline } from './deadline.js';
export { FairLimit } from './fair-limit.js';
export { Gathering } from './gathering.js';
export { KeyedLimit } from './keyed-limit.js';
export { Lifecycle } from './lifecycle.js';
export { pause } from './pause.js';
export { watchForSilence } from './silence-watch.js';
export * from './write-faults.js';
