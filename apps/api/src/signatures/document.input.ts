import { isObject } from 'class-validator';
import type { Content } from '#documents';
import { InvalidField } from '#errors';
import { BUNDLING_FORMAT } from '#formats';
import { DIGEST_ALGORITHMS, DIGEST_NAMES, type DigestAlgorithm } from '#pki';
import type { BundledDocument, DocumentInput } from '#signatures';
import { DocumentBytes } from '../documents/document.inputs.js';
import { Check, Field } from '../input/field.js';
import { Text } from '../input/fields.js';
import type { Form } from '../input/form-body.js';
import { fromJsonText } from '../input/json-body.js';
import { decodeHash, StandardName } from './digest.input.js';

const optional = true;
const HASH_LENGTHS: number[] = Object.values(DIGEST_ALGORITHMS).map(({ bytes }) => bytes);

export function Reference(): PropertyDecorator {
  return Text({
    optional,
    description: 'Your own id for it. A repeat gives the existing signature, unless that failed.',
  });
}

export class DocumentToSign implements DocumentInput {
  @Text({ optional })
  name?: string;

  @Reference()
  reference?: string;

  @DocumentBytes({ optional, description: 'The file. Give exactly one of content, id and hash.' })
  content?: Content;

  @Text({ optional, description: 'An uploaded document.' })
  id?: string;

  @Field(
    {
      optional,
      description: "The file's digest, in base64 or hex. For a detached signature, or `raw`.",
    },
    {
      convert: decodeHash,
      schema: { type: String },
      checks: [
        Check((value) =>
          Buffer.isBuffer(value) && HASH_LENGTHS.includes(value.length)
            ? undefined
            : 'must be a SHA-256, SHA-384 or SHA-512 digest: 32, 48 or 64 bytes, in base64 or hex',
        ),
      ],
    },
  )
  hash?: Buffer;

  @StandardName(DIGEST_NAMES, {
    optional,
    description: 'Of `hash`. Default: `digestAlgorithm`, else SHA-256.',
  })
  hashAlgorithm?: DigestAlgorithm;
}

export class ContainedDocument implements BundledDocument {
  @Text({ optional, description: "Its path in the container. Required, unless it is an upload's." })
  name?: string;

  @DocumentBytes({ optional, description: 'The file. Give either content or id.' })
  content?: Content;

  @Text({ optional, description: 'An uploaded document.' })
  id?: string;
}

/** A repeated `file` is more often a mistake, so the form must also name a format that takes it. */
export function hasSeveralDocuments({ files, fields }: Form): boolean {
  const given = (name: string): string | undefined => fields.get(name)?.find(Boolean);
  if (given('documents')) return true;
  if (files.length <= 1) return false;
  const [format, { name }] = [given('format'), BUNDLING_FORMAT];
  if (format ? format.toLowerCase() === name : given('templateId')) return true;
  throw new InvalidField('file', `must be given once, unless the format is ${name}`);
}

/** The `file` and `reference` parts override what a `document` part says. */
export function documentOfForm(form: Form): object {
  const file = form.onlyFile();
  const reference = form.take('reference');
  const given = fromJsonText(form.take('document'), 'document');
  if (!file && given === undefined) throw new InvalidField('file', 'is required');
  if (given !== undefined && !isObject(given)) {
    throw new InvalidField(
      'document',
      'must be a JSON object; a file goes in the part named "file"',
    );
  }
  return { name: file?.name, reference, ...given, ...(file && { content: file.content }) };
}

/**
 * Reads a `documents` part, repeated `file` parts, or both. Each `file` goes with the `reference`
 * part at the same index, and with the next entry of `documents` that has no content, id or hash.
 */
export function documentsOfForm(form: Form): unknown {
  const references = form.takeAll('reference');
  const given = fromJsonText(form.take('documents'), 'documents');
  if (given === undefined && form.files.length === 0) {
    throw new InvalidField('file', 'must be given, or else documents');
  }
  if (references.length > 0 && references.length !== form.files.length) {
    throw new InvalidField('reference', 'must be given once for each file, or not at all');
  }
  const files = form.files.map((file, index) => ({
    ...file,
    ...(references[index] && { reference: references[index] }),
  }));
  if (files.length === 0 || !Array.isArray(given)) return given ?? files;
  if (given.filter(lacksFile).length !== files.length) {
    throw new InvalidField(
      'file',
      'must be given once for each of documents without content, id or hash',
    );
  }
  return given.map((entry: unknown) => {
    if (!lacksFile(entry)) return entry;
    const file = files.shift()!;
    return { ...file, ...entry, content: file.content };
  });
}

function lacksFile(entry: unknown): entry is object {
  return (
    isObject<Record<string, unknown>>(entry) && (entry.content ?? entry.id ?? entry.hash) == null
  );
}
