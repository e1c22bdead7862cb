import type { Content } from '#documents';
import { InvalidField } from '#errors';
import type { VerificationRequest } from '#verifications';
import { DocumentBytes } from '../documents/document.inputs.js';
import { Check, Field } from '../input/field.js';
import { Choice, Nested, Text } from '../input/fields.js';
import type { Form } from '../input/form-body.js';
import { documentOfForm } from '../signatures/document.input.js';

const optional = true;

function signatureFault(value: unknown): string | undefined {
  if (!Buffer.isBuffer(value)) return 'must be base64 or PEM text';
  return value.length === 0 ? 'is empty' : undefined;
}

export function DetachedSignature(): PropertyDecorator {
  return Field(
    { optional, description: 'A detached signature over the document.' },
    {
      schema: { type: String, format: 'byte' },
      checks: [Check(signatureFault)],
    },
  );
}

export class DocumentToVerify {
  @Text({ optional })
  name?: string;

  @DocumentBytes({ optional, description: 'The file. Give exactly one of content and id.' })
  content?: Content;

  @Text({ optional, description: 'An uploaded document.' })
  id?: string;
}

export class VerificationQuery {
  @Choice(['content'], { optional, description: 'Adds the enclosed signed data as `contents`.' })
  include?: 'content';
}

export class NewVerification implements VerificationRequest {
  @Nested(DocumentToVerify, { description: 'A signed file; or any file, with `signature`.' })
  document!: DocumentToVerify;

  @Text({
    optional,
    min: 0,
    max: 1000,
    description: "An encrypted PDF's user or owner password. It is never stored.",
  })
  documentPassword?: string;

  @DetachedSignature()
  signature?: Buffer;

  static fromForm(form: Form): Record<string, unknown> {
    const { reference, ...document } = documentOfForm(form) as { reference?: unknown };
    if (reference !== undefined) throw new InvalidField('reference', 'is not a known field');
    return { ...form.rest(), document };
  }
}
