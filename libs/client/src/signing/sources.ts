import type {
  BatchDocument,
  ContainedDocument,
  DocumentToSign,
  NewBatch,
  NewSignature,
} from '../api-types.js';
import { isBytes } from '../files/bytes.js';
import type { CallOptions } from '../options.js';

/** A file's bytes, or `{ content }`, `{ id }` or `{ hash }`, each with a `name` and `reference`. */
export type Source = Uint8Array | Blob | DocumentToSign;
/** In a batch, a document may also have its own `metadata` and `appearance`. */
export type BatchSource = Source | BatchDocument;

/** One document, or the named files of one `asice` container. */
export type SignSource = Source | (Blob | ContainedDocument)[];

export type SignOptions = Omit<NewSignature, 'document' | 'documents'> & CallOptions;
export type BatchOptions = Omit<NewBatch, 'documents'> & CallOptions;

export function documentOf(source: Source): DocumentToSign {
  if (isBytes(source))
    return { name: (source as Partial<File>).name || undefined, content: source };
  if (typeof source !== 'object' || source === null || Symbol.asyncIterator in source) {
    throw new TypeError(
      'A document is bytes, a Blob, or an object with content, id or hash. For a file, use openFile or fs.openAsBlob.',
    );
  }
  return source;
}
