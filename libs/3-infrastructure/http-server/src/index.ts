export type { ErrorBody } from './error-answer.js';
export { type RunningService, serve } from './serve.js';
