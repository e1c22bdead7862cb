import { MAX_DOCUMENT_BYTES } from '#documents';
import { InvalidField, Priority, SignatureStatus } from '#platform';
import {
  type DocumentInput,
  type Format,
  FORMATS,
  type Level,
  LEVELS,
  type Metadata,
  type SignatureFilter,
  type SignatureOptions,
  type SignatureRequest,
} from '#signatures';
import { Bytes, Choice, Integer, Nested, Pairs, Text, textFault, Time } from '../input/fields.js';
import type { Form } from '../input/form-body.js';
import { PageQuery } from '../input/page.query.js';

const optional = true;
const MAX_METADATA_PAIRS = 20;

const METADATA = {
  schema: { type: 'string', maxLength: 1000 },
  faultOf: (entries: [string, unknown][]): string | undefined => {
    if (entries.length > MAX_METADATA_PAIRS) return `must have at most ${MAX_METADATA_PAIRS} pairs`;
    for (const [key, value] of entries) {
      const keyFault = textFault(key, 1, 100);
      if (keyFault) return `keys ${keyFault}`;
      const valueFault = textFault(value, 0, 1000);
      if (valueFault) return `value of ${JSON.stringify(key)} ${valueFault}`;
    }
    return undefined;
  },
};

export class DocumentToSign implements DocumentInput {
  @Text({ optional })
  name?: string;

  @Bytes({ of: 'a document', bytes: MAX_DOCUMENT_BYTES }, { description: 'The file.' })
  content!: Buffer;
}

export class SignatureOptionsInput implements SignatureOptions {
  @Choice(FORMATS, { optional })
  format?: Format;

  @Choice(LEVELS, { optional, description: 'Default: `B`. Never lowered.' })
  level?: Level;

  @Text({ optional, description: "Default: the workspace's default credential." })
  credentialId?: string;

  @Text({ optional, min: 0, max: 1000, description: 'Written into a PDF signature.' })
  reason?: string;

  @Text({ optional, min: 0, max: 1000, description: 'Written into a PDF signature.' })
  location?: string;

  @Text({ optional, min: 0, max: 1000, description: 'Written into a PDF signature.' })
  contactInfo?: string;

  @Integer(60, 86_400, {
    optional,
    description: "How long it may wait to start. Default: the key's own, else 900.",
  })
  expiresInSeconds?: number;

  @Choice(Object.values(Priority), { optional, description: "Only lowers the key's priority." })
  priority?: Priority;

  @Pairs(METADATA, { optional, description: 'Up to 20 pairs of text, echoed back.' })
  metadata?: Metadata;
}

export class NewSignature extends SignatureOptionsInput implements SignatureRequest {
  @Nested(DocumentToSign)
  document!: DocumentToSign;

  static fromForm(form: Form): Record<string, unknown> {
    const file = form.onlyFile();
    if (!file) throw new InvalidField('file', 'is required');
    return { ...form.rest(), document: file };
  }
}

export class IncludeQuery {
  @Choice(['content'], { optional, description: 'Adds a signed PDF as `result.content`.' })
  include?: 'content';
}

export class SignatureQuery extends PageQuery implements SignatureFilter {
  @Choice(Object.values(SignatureStatus), { optional })
  status?: SignatureStatus;

  @Text({ optional })
  batchId?: string;

  @Text({ optional })
  reference?: string;

  @Text({ optional })
  apiKeyId?: string;

  @Time({ optional })
  createdAfter?: Date;

  @Time({ optional })
  createdBefore?: Date;
}
