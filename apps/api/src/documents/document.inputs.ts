import { type Content, contentOf } from '#documents';
import { InvalidField } from '#errors';
import { decodeBase64 } from '../input/base64.js';
import { Check, Field, type FieldOptions } from '../input/field.js';
import { Text } from '../input/fields.js';
import type { Form } from '../input/form-body.js';

/** No JSON value has a buffer in it. */
function isContent(value: unknown): boolean {
  return Buffer.isBuffer((value as Partial<Content> | null)?.sha256);
}

/** Base64 in JSON, and a file in a form. The body's reader has turned either into `Content`. */
export function DocumentBytes(options: FieldOptions): PropertyDecorator {
  return Field(options, {
    // It is still text only inside a form's field, which is small.
    convert: (value) => {
      const bytes = typeof value === 'string' && decodeBase64(value);
      return bytes ? contentOf(bytes) : value;
    },
    schema: { type: String, format: 'byte' },
    checks: [Check((value) => (isContent(value) ? undefined : 'must be base64'))],
  });
}

export class NewDocument {
  @Text({ optional: true })
  name?: string;

  @DocumentBytes({ description: 'The file.' })
  content!: Content;

  static fromForm(form: Form): Record<string, unknown> {
    const file = form.onlyFile();
    if (!file) throw new InvalidField('file', 'is required');
    return { name: file.name, ...form.rest(), content: file.content };
  }
}
