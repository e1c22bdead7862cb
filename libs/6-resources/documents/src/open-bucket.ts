import type { Config } from '#config';
import { newId } from '#data';
import type { Database } from '#database';
import { StartupError } from '#errors';
import type { Log } from '#log';
import { Bucket } from './bucket.js';
import { S3Client, S3Failed } from './s3-client.js';

/** Distinguishes the bucket that holds the content from an empty one configured by mistake. */
const MARK = 'quillgate';
const MARK_TEXT = Buffer.from('Quillgate keeps encrypted documents here.\n');

/** Fails the startup unless all stored content is reachable and new content can be stored. */
export async function openBucket(config: Config, database: Database, log: Log): Promise<Bucket> {
  const objects = await database.query(
    'SELECT FROM blobs WHERE object_size IS NOT NULL ORDER BY object_size LIMIT 1',
  );
  const holdsContent = objects.length > 0;
  if (!config.bucket) {
    if (holdsContent) throw new StartupError('QGW_S3_URL: is required: content lies in a bucket.');
    return new Bucket(undefined, log);
  }

  const client = new S3Client(config.bucket);
  try {
    if (!(await client.get(MARK, 0, MARK_TEXT.length))) {
      if (holdsContent) {
        throw new StartupError(`QGW_S3_URL: the stored content is not in ${config.bucket.url}.`);
      }
      await client.put(MARK, MARK_TEXT);
    }
    const trial = newId('blob');
    await client.put(trial, MARK_TEXT);
    await client.delete(trial);
  } catch (error) {
    if (!(error instanceof S3Failed)) throw error;
    throw new StartupError(`QGW_S3_URL: cannot use ${config.bucket.url} (${error.message}).`);
  }
  return new Bucket(client, log);
}
