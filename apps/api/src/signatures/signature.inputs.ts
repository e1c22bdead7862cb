import { MAX_BATCH_SIZE } from '#accounts';
import { Priority, SignatureStatus } from '#platform';
import {
  type BatchRequest,
  type Format,
  FORMATS,
  type Level,
  LEVELS,
  type Metadata,
  type SignatureFilter,
  type SignatureOptions,
  type SignatureRequest,
} from '#signatures';
import {
  Choice,
  Integer,
  Nested,
  NestedList,
  Pairs,
  Text,
  textFault,
  Time,
} from '../input/fields.js';
import type { Form } from '../input/form-body.js';
import { PageQuery } from '../input/page.query.js';
import { documentOfForm, documentsOfForm, DocumentToSign } from './document.input.js';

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

export class SignatureOptionsInput implements SignatureOptions {
  @Choice(FORMATS, { optional, description: 'Default: `pades`, or `cades` for a hash.' })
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

  @Text({ optional, max: 64, description: 'One-time code, for a credential that demands one.' })
  certificateOtp?: string;

  static fromForm(form: Form): Record<string, unknown> {
    const document = documentOfForm(form);
    return { ...form.rest(), document };
  }
}

export class NewBatch extends SignatureOptionsInput implements BatchRequest {
  @NestedList(DocumentToSign, MAX_BATCH_SIZE, { description: 'At most the `batch-size` limit.' })
  documents!: DocumentToSign[];

  static fromForm(form: Form): Record<string, unknown> {
    const documents = documentsOfForm(form);
    return { ...form.rest(), documents };
  }
}

export class SignatureChanges {
  static readonly isChange = true;

  @Pairs(METADATA, { optional, nullable: true, description: 'Replaces all the pairs.' })
  metadata?: Metadata | null;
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
