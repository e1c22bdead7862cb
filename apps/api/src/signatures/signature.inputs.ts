import { MAX_BATCH_SIZE } from '#accounts';
import { SignatureStatus } from '#database';
import {
  type BatchRequest,
  type Failure,
  FAILURES,
  MAX_BUNDLED_DOCUMENTS,
  type Metadata,
  type SignatureFilter,
  type SignatureOptions,
  type SignatureRequest,
} from '#signatures';
import { BatchDocument } from '../batches/batch.inputs.js';
import { Choice, Flag, Integer, Nested, NestedList, Pairs, Text } from '../input/fields.js';
import type { Form } from '../input/form-body.js';
import {
  ContainedDocument,
  documentOfForm,
  documentsOfForm,
  DocumentToSign,
  hasSeveralDocuments,
} from './document.input.js';
import { HistoryQuery } from './history.query.js';
import { METADATA, templateOptionsInput } from './options.input.js';

const optional = true;

class SignatureOptionsInput extends templateOptionsInput() implements SignatureOptions {
  @Text({ optional, description: "Supplies the options left out. Default: the workspace's own." })
  templateId?: string;

  @Text({
    optional,
    min: 0,
    max: 1000,
    description: "An encrypted PDF's user or owner password. Wiped when the signature ends.",
  })
  documentPassword?: string;
}

export class NewSignature extends SignatureOptionsInput implements SignatureRequest {
  @Nested(DocumentToSign, { optional, description: 'Give either this or `documents`.' })
  document?: DocumentToSign;

  @NestedList(ContainedDocument, MAX_BUNDLED_DOCUMENTS, {
    optional,
    description: 'For `asice`: the files that are signed together, in one container.',
  })
  documents?: ContainedDocument[];

  @Text({ optional, description: 'With `documents`, in place of `document.reference`.' })
  reference?: string;

  @Text({ optional, max: 64, description: 'One-time code, for a credential that demands one.' })
  certificateOtp?: string;

  static fromForm(form: Form): Record<string, unknown> {
    if (hasSeveralDocuments(form)) {
      const reference = form.take('reference');
      const documents = documentsOfForm(form);
      return { ...form.rest(), documents, reference };
    }
    const document = documentOfForm(form);
    return { ...form.rest(), document };
  }
}

export class NewBatch extends SignatureOptionsInput implements BatchRequest {
  @NestedList(BatchDocument, MAX_BATCH_SIZE, { description: 'At most the `batch-size` limit.' })
  documents!: BatchDocument[];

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

export class EraseQuery {
  @Flag({
    optional,
    description: 'Also frees its reference for a new one, even if it was erased before.',
  })
  releaseReference?: boolean;
}

export class IncludeQuery {
  @Choice(['content'], { optional, description: 'Adds the signed file as `result.content`.' })
  include?: 'content';
}

export class SignatureQuery extends HistoryQuery implements SignatureFilter {
  @Choice(Object.values(SignatureStatus), { optional })
  status?: SignatureStatus;

  @Text({ optional, description: "The batch's members, reused ones included." })
  batchId?: string;

  @Text({ optional })
  reference?: string;

  @Text({ optional, description: "A signature's id, or the start of its reference." })
  search?: string;

  @Text({ optional })
  apiKeyId?: string;

  @Integer(9000, 9999, { optional, description: 'The `error.code` with which it failed.' })
  errorCode?: number;

  @Choice(FAILURES, {
    optional,
    description: 'The kind of `ERROR`. `other` is any but a cancellation or an expiry.',
  })
  failure?: Failure;
}
