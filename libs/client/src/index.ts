export type * from './api-types.js';
export * from './errors.js';
export { etagOf } from './etags.js';
export type { Destination } from './files/destination.js';
export { openFile } from './files/open-file.js';
export type { CallOptions, ClientOptions, Retry, SaveOptions } from './options.js';
export { Quillgate } from './quillgate.js';
export type { ExtendOptions, ExtendSource } from './signing/extend.js';
export type { Signed } from './signing/outcomes.js';
export type {
  BatchOptions,
  BatchSource,
  SignOptions,
  SignSource,
  Source,
} from './signing/sources.js';
export type { DocumentOptions, WaitOptions } from './signing-requests.js';
export type { VerifyOptions, VerifySource } from './verify.js';
export { verifyWebhook, type WebhookEvent } from './verify-webhook.js';
