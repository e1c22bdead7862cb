import type { DocumentToSign } from '../api-types.js';
import { isBytes, sizeOf } from '../files/bytes.js';
import type { Transport } from '../http/transport.js';
import { splitOptions } from '../options.js';
import { documentOf, type SignOptions, type SignSource } from './sources.js';
import { Submission } from './submission.js';

const ROUTE = 'POST /v1/signatures';
/**
 * A small file comes back inside the 200 response, which saves a request. A large one is better
 * streamed.
 */
const MAX_INLINE_BYTES = 4 * 1024 * 1024;

export function signing(
  transport: Transport,
  source: SignSource,
  options?: SignOptions,
): Submission<typeof ROUTE> {
  const [call, fields] = splitOptions<SignOptions>(options);
  const documents = [source].flat().map(documentOf);
  const body = Array.isArray(source)
    ? { ...fields, documents }
    : { ...fields, document: documents[0] };
  const query = isSmall(documents) ? ({ include: 'content' } as const) : undefined;
  return new Submission(transport, ROUTE, call, { args: [body], query });
}

function isSmall(documents: DocumentToSign[]): boolean {
  const sizes = documents.map(({ content }) =>
    isBytes(content) ? sizeOf(content) : (content?.length ?? Infinity),
  );
  return sizes.reduce((sum, size) => sum + size, 0) <= MAX_INLINE_BYTES;
}
