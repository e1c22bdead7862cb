import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import { bulkTurns, joinSlices, KIB } from '#data';
import type { BatchFile } from '#signatures';
import type { Download } from '../http/send-file.js';
import { entryNamer } from './entry-names.js';

/**
 * Deflate without compression. Signed files hardly shrink, and trying costs 20 ms a megabyte. But a
 * streamed entry has its size after its data, and readers of streams, such as Java's, find its end
 * only if it is deflated. At exactly 0, yazl would not deflate; zlib takes the whole part.
 */
const COMPRESSION_LEVEL = 0.5;
/** Small files are read together, up to this much, so that they share a statement. */
const GROUP_BYTES = 256 * KIB;

export function batchZip(organizationId: string, id: string, files: BatchFile[]): Download {
  const members = files.map(({ signatureId }) => signatureId).join();
  return {
    name: `${id}.zip`,
    contentType: 'application/zip',
    // For the ETag. A signature's file and name never change while it has them.
    sha256: createHash('sha256').update(members).digest('hex'),
    content: zipped(organizationId, files),
  };
}

/** Reads one group of files at a time, and only as fast as the ZIP is taken. */
async function* zipped(organizationId: string, files: BatchFile[]): AsyncGenerator<Buffer> {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const chunks = output[Symbol.asyncIterator]() as AsyncIterator<Buffer>;
  const fail = (error: Error): void => void output.destroy(error);
  const nameOf = entryNamer();
  let source: Readable | undefined;
  /** Of the files added, less what was sent. Headers make the ZIP longer, so this much is to come. */
  let dueBytes = 0;
  zip.on('error', fail);

  function add({ name, size, content, signatureId, signedAt }: BatchFile, bytes?: Buffer): void {
    const entry = { mtime: signedAt, fileComment: signatureId };
    dueBytes += size;
    if (bytes) return zip.addBuffer(bytes, nameOf(name), { ...entry, compress: false });
    const options = { ...entry, size, compressionLevel: COMPRESSION_LEVEL };
    zip.addReadStreamLazy(nameOf(name), options, (give) => {
      source = Readable.from(content, { objectMode: false, highWaterMark: 0 }).on('error', fail);
      give(null, source);
    });
  }

  async function* sendWhile(isDue: () => boolean): AsyncGenerator<Buffer> {
    for (let next; isDue() && !(next = await chunks.next()).done;) {
      dueBytes -= next.value.length;
      await bulkTurns.next(organizationId);
      yield next.value;
    }
  }

  try {
    for (const group of groupsOf(files)) {
      const contents = await Promise.all(group.map(readIfSmall));
      group.forEach((file, index) => add(file, contents[index]));
      yield* sendWhile(() => dueBytes > 0);
    }
    zip.end();
    yield* sendWhile(() => true);
  } finally {
    source?.destroy();
    output.destroy();
  }
}

async function readIfSmall({ content, size }: BatchFile): Promise<Buffer | undefined> {
  return size <= GROUP_BYTES ? joinSlices(content, size) : undefined;
}

/** A large file is alone in its group. */
function groupsOf(files: BatchFile[]): BatchFile[][] {
  const groups: BatchFile[][] = [];
  let bytes = Infinity;
  for (const file of files) {
    if ((bytes += file.size) > GROUP_BYTES) {
      groups.push([]);
      bytes = file.size;
    }
    groups.at(-1)!.push(file);
  }
  return groups;
}
