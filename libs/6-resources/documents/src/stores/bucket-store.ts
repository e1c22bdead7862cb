import type { Config } from '#config';
import { newId } from '#data';
import { StartupError } from '#errors';
import { STORED_SEGMENT_BYTES } from '../content/encoding.js';
import { type ContentStore, type Range, StoreFailed } from './content-store.js';
import { S3Client } from './s3-client.js';

/** Tells the bucket that holds the content from an empty one, named by mistake. */
const MARK = 'quillgate';
const MARK_TEXT = Buffer.from('Quillgate keeps encrypted documents here.\n');

/** One object for each segment. Unlike a multipart upload, that leaves nothing unlisted in a crash. */
export class BucketStore implements ContentStore {
  private constructor(private readonly client: S3Client) {}

  /** Stops the start unless the stored content is within reach, and new content can be stored. */
  static async open(
    config: NonNullable<Config['bucket']>,
    holdsContent: boolean,
  ): Promise<BucketStore> {
    const client = new S3Client(config);
    try {
      if (!(await client.get(MARK, 0, MARK_TEXT.length))) {
        if (holdsContent) {
          throw new StartupError(`QGW_S3_URL: the stored content is not in ${config.url}.`);
        }
        await client.put(MARK, MARK_TEXT);
      }
      const trial = newId('blob');
      await client.put(trial, MARK_TEXT);
      await client.delete(trial);
    } catch (error) {
      if (!(error instanceof StoreFailed)) throw error;
      throw new StartupError(`QGW_S3_URL: cannot use ${config.url} (${error.message}).`);
    }
    return new BucketStore(client);
  }

  put(id: string, segment: number, bytes: Buffer, signal: AbortSignal): Promise<void> {
    return this.client.put(keyOf(id, segment), bytes, signal);
  }

  read({ id, offset, length, isOnePiece }: Range): Promise<Buffer | null> {
    const segment = isOnePiece ? 0 : Math.floor(offset / STORED_SEGMENT_BYTES);
    return this.client.get(keyOf(id, segment), offset - segment * STORED_SEGMENT_BYTES, length);
  }

  async delete(id: string, segments: number): Promise<void> {
    for (let segment = 0; segment < segments; segment++) {
      await this.client.delete(keyOf(id, segment));
    }
  }

  close(): Promise<void> {
    return this.client.close();
  }
}

function keyOf(id: string, segment: number): string {
  return segment === 0 ? id : `${id}.${segment}`;
}
