import type { FastifyRequest } from 'fastify';
import { MAX_DOCUMENT_BYTES } from '#documents';
import { InvalidField, QuillgateError, TooLarge } from '#errors';
import { watchUpload } from '../overload/watch-upload.js';
import type { BodyBytes } from './body-bytes.js';
import { FORM_LIMITS } from './input-limits.js';

export interface FormFile {
  name: string | undefined;
  content: Buffer;
}

/** A `multipart/form-data` body. */
export class Form {
  readonly files: FormFile[] = [];
  readonly fields = new Map<string, string[]>();
  /** The one binary part besides `file`: a detached signature. */
  signature: Buffer | undefined;

  /** Removes a field that may be repeated, and returns its values. */
  takeAll(name: string): string[] {
    const values = this.fields.get(name) ?? [];
    this.fields.delete(name);
    return values;
  }

  take(name: string): string | undefined {
    const [value, repeated] = this.takeAll(name);
    if (repeated !== undefined) throw new InvalidField(name, 'must be given once');
    return value;
  }

  onlyFile(): FormFile | undefined {
    if (this.files.length > 1) throw new InvalidField('file', 'must be given once');
    return this.files[0];
  }

  /** The fields not yet taken. */
  rest(): Record<string, unknown> {
    const fields = [...this.fields.keys()].map((name) => [name, this.take(name)] as const);
    return { ...Object.fromEntries(fields), ...(this.signature && { signature: this.signature }) };
  }
}

export async function readForm(request: FastifyRequest, bytes: BodyBytes): Promise<Form> {
  const form = new Form();
  try {
    await watchUpload(request, () => readParts(request, form, bytes));
    return form;
  } catch (error) {
    bytes.discard();
    form.files.length = 0;
    form.fields.clear();
    form.signature = undefined;
    if (error instanceof QuillgateError) throw error;
    if (error instanceof request.server.multipartErrors.PartsLimitError) {
      const most = FORM_LIMITS.parts.toLocaleString('en-US');
      throw new InvalidField('body', `has more than ${most} parts`);
    }
    throw new InvalidField('body', `is not a valid multipart form (${(error as Error).message})`);
  }
}

async function readParts(request: FastifyRequest, form: Form, bytes: BodyBytes): Promise<void> {
  // Every part is read as a stream, so that the parser neither truncates nor interprets it.
  const parts = request.files({
    isPartAFile: () => true,
    limits: { parts: FORM_LIMITS.parts, headerSize: FORM_LIMITS.headerBytes, fileSize: Infinity },
  });
  for await (const { fieldname, filename, file } of parts) {
    checkName(fieldname);
    const isFile = fieldname === 'file';
    const isBinary = isFile || fieldname === 'signature';
    const limit = isBinary ? MAX_DOCUMENT_BYTES : FORM_LIMITS.fieldBytes;
    for await (const chunk of file as AsyncIterable<Buffer>) {
      bytes.add(chunk);
      if (bytes.size > limit) {
        throw new TooLarge(isBinary ? 'a document' : 'a form field other than "file"', limit);
      }
    }
    if (isFile) form.files.push({ name: filename || undefined, content: bytes.take() });
    else if (!isBinary) {
      form.fields.set(fieldname, [...form.takeAll(fieldname), textOf(fieldname, bytes.take())]);
    } else if (form.signature) throw new InvalidField(fieldname, 'must be given once');
    else form.signature = bytes.take();
  }
}

function checkName(name: string | undefined): void {
  const most = FORM_LIMITS.nameCharacters;
  if (name && name.length <= most) return;
  throw new InvalidField('body', `must give each part a name of 1 to ${most} characters`);
}

function textOf(field: string, bytes: Buffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InvalidField(field, 'must be UTF-8 text: only the part named "file" may be binary');
  }
}
