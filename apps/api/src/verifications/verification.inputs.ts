import { MIB } from '#data';
import { InvalidField, TooLarge } from '#errors';
import type { VerificationRequest } from '#verifications';
import { DocumentBytes } from '../documents/document.inputs.js';
import { decodeBase64 } from '../input/base64.js';
import { Check, Field } from '../input/field.js';
import { Nested, Text } from '../input/fields.js';
import type { Form } from '../input/form-body.js';
import { documentOfForm } from '../signatures/document.input.js';

const optional = true;
/** At level LT a signature can enclose CRLs. */
const MAX_SIGNATURE_BYTES = 16 * MIB;

/** Base64 is decoded, in a form's file too. PEM text and binary data stay as they are. */
function decodeSignature(value: unknown): unknown {
  const text = Buffer.isBuffer(value) ? value.toString('latin1') : value;
  if (typeof text !== 'string') return value;
  const bytes = text.includes('-----BEGIN ') ? Buffer.from(text, 'latin1') : decodeBase64(text);
  const signature = bytes ?? value;
  if (Buffer.isBuffer(signature) && signature.length > MAX_SIGNATURE_BYTES) {
    throw new TooLarge('a detached signature', MAX_SIGNATURE_BYTES);
  }
  return signature;
}

function signatureFault(value: unknown): string | undefined {
  if (!Buffer.isBuffer(value)) return 'must be base64 or PEM text';
  return value.length === 0 ? 'is empty' : undefined;
}

class DocumentToVerify {
  @Text({ optional })
  name?: string;

  @DocumentBytes({ optional, description: 'The file. Give exactly one of content and id.' })
  content?: Buffer;

  @Text({ optional, description: 'An uploaded document.' })
  id?: string;
}

export class NewVerification implements VerificationRequest {
  @Nested(DocumentToVerify, { description: 'A PDF; or any file, with `signature`.' })
  document!: DocumentToVerify;

  @Text({
    optional,
    min: 0,
    max: 1000,
    description: "An encrypted PDF's user or owner password. It is never stored.",
  })
  documentPassword?: string;

  @Field(
    { optional, description: 'A detached CAdES or CMS signature over the document: DER or PEM.' },
    {
      convert: decodeSignature,
      schema: { type: String, format: 'byte' },
      checks: [Check(signatureFault)],
    },
  )
  signature?: Buffer;

  static fromForm(form: Form): Record<string, unknown> {
    const { reference, ...document } = documentOfForm(form) as { reference?: unknown };
    if (reference !== undefined) throw new InvalidField('reference', 'is not a known field');
    return { ...form.rest(), document };
  }
}
