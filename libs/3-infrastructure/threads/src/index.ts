export { type RunInThread, Threads } from './threads.js';
