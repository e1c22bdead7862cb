export { createLog, Log, nestLogger } from './log.js';
