import type { DocumentToExtend, NewSignatureExtension } from '../api-types.js';
import type { Transport } from '../http/transport.js';
import { type CallOptions, splitOptions } from '../options.js';
import { documentOf } from './sources.js';
import { Submission } from './submission.js';

const ROUTE = 'POST /v1/signature-extensions';

/** A signed file's bytes, or `{ content }` or `{ id }`, each with a `name` and `reference`. */
export type ExtendSource = Uint8Array | Blob | DocumentToExtend;
export type ExtendOptions = Omit<NewSignatureExtension, 'document'> & CallOptions;

export function extending(
  transport: Transport,
  source: ExtendSource,
  options: ExtendOptions,
): Submission<typeof ROUTE> {
  const [call, fields] = splitOptions<ExtendOptions>(options);
  const body = { ...fields, document: documentOf(source) };
  return new Submission(transport, ROUTE, call, { args: [body] });
}
