import type { Priority } from '#database';
import { EXTENSION_LEVELS, type ExtensionRequest, type Metadata } from '#signatures';
import { Choice, Nested, Text } from '../input/fields.js';
import type { Form } from '../input/form-body.js';
import { DetachedSignature, DocumentToVerify } from '../verifications/verification.inputs.js';
import { documentOfForm, Reference } from './document.input.js';
import { type Callback, QUEUEING } from './options.input.js';

const optional = true;

class DocumentToExtend extends DocumentToVerify {
  @Reference()
  reference?: string;
}

export class NewSignatureExtension implements ExtensionRequest {
  @Nested(DocumentToExtend, { description: 'A signed file; or any file, with `signature`.' })
  document!: DocumentToExtend;

  @Choice(EXTENSION_LEVELS, {
    description: 'What every signature in it must reach. `LTA` always adds an archive timestamp.',
  })
  level!: ExtensionRequest['level'];

  @DetachedSignature()
  signature?: Buffer;

  @Text({
    optional,
    min: 0,
    max: 1000,
    description: "An encrypted PDF's user or owner password. Wiped when the extension ends.",
  })
  documentPassword?: string;

  @QUEUEING.expiresInSeconds()
  expiresInSeconds?: number;

  @QUEUEING.priority()
  priority?: Priority;

  @QUEUEING.metadata()
  metadata?: Metadata;

  @QUEUEING.callback()
  callback?: Callback;

  static fromForm(form: Form): Record<string, unknown> {
    const document = documentOfForm(form);
    return { ...form.rest(), document };
  }
}
