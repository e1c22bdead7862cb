import { MAX_DOCUMENT_BYTES } from '#documents';
import { InvalidField } from '#errors';
import type { FieldOptions } from '../input/field.js';
import { Bytes, Text } from '../input/fields.js';
import type { Form } from '../input/form-body.js';

export function DocumentBytes(options: FieldOptions): PropertyDecorator {
  return Bytes({ of: 'a document', bytes: MAX_DOCUMENT_BYTES }, options);
}

export class NewDocument {
  @Text({ optional: true })
  name?: string;

  @DocumentBytes({ description: 'The file.' })
  content!: Buffer;

  static fromForm(form: Form): Record<string, unknown> {
    const file = form.onlyFile();
    if (!file) throw new InvalidField('file', 'is required');
    return { name: file.name, ...form.rest(), content: file.content };
  }
}
