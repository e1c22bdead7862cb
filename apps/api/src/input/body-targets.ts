import { MAX_BATCH_SIZE } from '#accounts';
import { KIB, MIB } from '#data';
import { type Content, type ContentWriter, MAX_DOCUMENT_BYTES } from '#documents';
import { InvalidField, TooLarge } from '#errors';
import type { PictureFile } from '#pictures';
import { Base64Decoder } from './base64.js';
import { DetachedSignature } from './detached-signature.js';
import type { FormTargets } from './form-reader.js';
import { BODY_LIMITS } from './input-limits.js';
import type { JsonTargets } from './json-body.js';
import type { JsonPath } from './json-structure.js';
import { PictureIntake } from './picture-intake.js';
import { inMemory, type Sink, UNDECODABLE } from './sink.js';

/** Where a JSON body has documents. `*` is any index of a list, and `?` any key. */
const DOCUMENT_PATHS = [['content'], ['document', 'content'], ['documents', '*', 'content']];
const PICTURE_PATHS = [
  ['appearance', 'image'],
  ['branding', 'logo'],
  ['documents', '*', 'appearance', 'image'],
  ['values', '?', 'image'],
];
/** How much of a request's small documents stays in memory. The others go to the store. */
const KEPT_BYTES = 4 * MIB;
/** The next document is read while up to 16 earlier ones, of 2 MiB in all, are being stored. */
const STORING_BYTES = { most: 2 * MIB, leastEach: 128 * KIB };
/** Counts repeated keys too. Up to here, the field's own check refuses a batch that is too long. */
const MAX_DOCUMENTS = 2 * MAX_BATCH_SIZE;

/** Says where each part of one request's body goes, and counts what stays in memory. */
export class BodyTargets implements JsonTargets, FormTargets {
  private readonly writers: ContentWriter[] = [];
  private readonly storing: ContentWriter[] = [];
  private readonly held = { text: 0, signature: 0, documents: 0 };
  private readonly pictures = new PictureIntake();

  /** @param receive Absent on a route that takes no documents. */
  constructor(
    private readonly receive?: () => ContentWriter,
    readonly takesPictures = false,
    private readonly takesList = false,
  ) {}

  get heldBytes(): number {
    return this.held.text + this.held.signature + this.held.documents + this.pictures.heldBytes;
  }

  countText(bytes: number): void {
    this.held.text += bytes;
    if (this.takesPictures && !this.receive && this.held.text > BODY_LIMITS.other) {
      throw new TooLarge('a request apart from its image', BODY_LIMITS.other);
    }
    if (this.held.text <= BODY_LIMITS.text) return;
    throw new TooLarge('a request apart from its documents', BODY_LIMITS.text);
  }

  sinkAt(path: JsonPath): Sink<string> | undefined {
    if (this.takesPictures && PICTURE_PATHS.some((each) => isAt(path, each))) {
      return fromBase64(this.picture(path.join('.')));
    }
    if (this.takesList && isAt(path, ['content'])) return fromBase64(inMemory());
    if (!this.receive) return undefined;
    if (isAt(path, ['signature'])) return onlyText(this.signature());
    return DOCUMENT_PATHS.some((each) => isAt(path, each)) ? fromBase64(this.file()) : undefined;
  }

  file(): Sink<Buffer, Content | Buffer> {
    if (!this.receive) return inMemory();
    const writer = this.receive();
    if (this.writers.push(writer) > MAX_DOCUMENTS) {
      throw new InvalidField('documents', `must be a list of 1 to ${MAX_BATCH_SIZE} objects`);
    }
    return {
      write: (bytes) => {
        if (writer.size + bytes.length <= MAX_DOCUMENT_BYTES) return writer.write(bytes);
        throw new TooLarge('a document', MAX_DOCUMENT_BYTES);
      },
      end: async () => {
        const content = await writer.end(KEPT_BYTES - this.held.documents);
        this.held.documents += content.bytes?.length ?? 0;
        if (content.blob) this.storing.push(writer);
        await this.stored(STORING_BYTES.most);
        return content;
      },
    };
  }

  picture(field: string): Sink<Buffer, PictureFile> {
    return this.pictures.sinkFor(field);
  }

  signature(): DetachedSignature {
    return new DetachedSignature((bytes) => (this.held.signature += bytes));
  }

  /** Waits until the documents that went to the store are durable, but for so many bytes. */
  async stored(butBytes = 0): Promise<void> {
    const add = (sum: number, { size }: ContentWriter): number =>
      sum + Math.max(size, STORING_BYTES.leastEach);
    while (this.storing.reduce(add, 0) > butBytes) await this.storing.shift()!.stored();
  }

  /** Deletes what was stored and has not been committed. Never rejects. */
  async discard(): Promise<void> {
    await Promise.all(this.writers.splice(0).map((writer) => writer.discard()));
  }
}

function isAt(path: JsonPath, pattern: string[]): boolean {
  return (
    path.length === pattern.length &&
    pattern.every(
      (step, at) =>
        step === '?' || (step === '*' ? typeof path[at] === 'number' : step === path[at]),
    )
  );
}

function fromBase64(sink: Sink<Buffer>): Sink<string> {
  const decoder = new Base64Decoder();
  return {
    write: (piece) => sink.write(decoder.write(piece)),
    end: async () => {
      await sink.write(decoder.end());
      // Ended in any case, so that its bytes are counted or leave memory.
      const value = await sink.end();
      return decoder.isValid ? value : UNDECODABLE;
    },
  };
}

function onlyText(signature: DetachedSignature): Sink<string> {
  return {
    write: (piece) => signature.write(piece),
    end: () => {
      const bytes = signature.end();
      return signature.isText ? bytes : UNDECODABLE;
    },
  };
}
