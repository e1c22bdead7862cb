import type { FastifyRequest } from 'fastify';
import { MAX_BATCH_SIZE } from '#accounts';
import { MAX_DOCUMENT_BYTES } from '#documents';
import { InvalidField, MIB, QuillgateError, TooLarge } from '#platform';

const MAX_FIELD_BYTES = MIB;
const MAX_PARTS = 2 * MAX_BATCH_SIZE + 50;

export interface FormFile {
  name: string | undefined;
  content: Buffer;
}

/** A `multipart/form-data` body. */
export class Form {
  readonly files: FormFile[] = [];
  readonly fields = new Map<string, string[]>();

  /** Removes a field that may be repeated, and answers its values. */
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
    return Object.fromEntries([...this.fields.keys()].map((name) => [name, this.take(name)]));
  }
}

export async function readForm(request: FastifyRequest): Promise<Form> {
  const { bodyLimit } = request.routeOptions;
  const tooLarge = (): TooLarge => new TooLarge('this request', bodyLimit);
  if (Number(request.headers['content-length']) > bodyLimit) throw tooLarge();

  const form = new Form();
  let total = 0;
  try {
    // Every part is read as a stream, so that the parser neither truncates nor interprets it.
    const parts = request.files({
      isPartAFile: () => true,
      limits: { parts: MAX_PARTS, fileSize: Infinity },
    });
    for await (const { fieldname, filename, file } of parts) {
      const isFile = fieldname === 'file';
      const limit = isFile ? MAX_DOCUMENT_BYTES : MAX_FIELD_BYTES;
      const chunks: Buffer[] = [];
      let size = 0;
      for await (const chunk of file as AsyncIterable<Buffer>) {
        chunks.push(chunk);
        if ((total += chunk.length) > bodyLimit) throw tooLarge();
        if ((size += chunk.length) > limit) {
          throw new TooLarge(isFile ? 'a document' : 'a form field other than "file"', limit);
        }
      }
      const content = Buffer.concat(chunks);
      if (isFile) form.files.push({ name: filename || undefined, content });
      else form.fields.set(fieldname, [...form.takeAll(fieldname), textOf(fieldname, content)]);
    }
  } catch (error) {
    // The rest is read and dropped, so that a client that is still sending gets the answer.
    request.raw.unpipe().resume();
    if (error instanceof QuillgateError) throw error;
    throw new InvalidField('body', `is not a valid multipart form (${(error as Error).message})`);
  }
  return form;
}

function textOf(field: string, bytes: Buffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InvalidField(field, 'must be UTF-8 text: only the part named "file" may be binary');
  }
}
