import { constants, crc32, inflateRawSync } from 'node:zlib';
import { type Entry, fromBufferPromise, type ZipFile } from 'yauzl';
import { ContainerRejected, damaged, tooComplex } from '../container-rejected.js';
import { MAX_ENTRIES, unpackedBytesAllowed } from '../limits.js';
import { checkEnd, checkGap, checkLocalHeader, notContiguous } from './check-layout.js';
import { nameIn } from './entry-names.js';

export interface ZipEntry {
  /** It may be a view of the ZIP's own buffer. */
  content: Buffer;
  modified?: Date;
  /** The content as it came, if that was compressed. */
  deflated?: Buffer;
}

const LOCAL_HEADER = Buffer.from('PK\x03\x04', 'latin1');

export function looksLikeZip(file: Buffer): boolean {
  return file.subarray(0, 4).equals(LOCAL_HEADER);
}

/** The files by name, in their order. Throws `ContainerRejected` unless every reader sees just those. */
export function readZip(file: Buffer): Promise<Map<string, ZipEntry>> {
  return withDirectory(file, async (zip, entries, directory) => {
    const allowed = unpackedBytesAllowed(file.length);
    if (entries.reduce((sum, it) => sum + it.uncompressedSize, 0) > allowed) {
      throw tooComplex(`it unpacks to more than ${Math.floor(allowed / 2 ** 20)} MiB`);
    }
    checkEnd(file, directory);
    entries.sort((a, b) => a.relativeOffsetOfLocalHeader - b.relativeOffsetOfLocalHeader);
    const startOf = (index: number): number =>
      entries[index]?.relativeOffsetOfLocalHeader ?? directory.start;
    if (startOf(0) !== 0) throw notContiguous();

    const files = new Map<string, ZipEntry>();
    for (const [index, entry] of entries.entries()) {
      const name = nameIn(entry.fileNameRaw, entry.extraFields);
      if (files.has(name)) throw damaged('two entries have the same name');
      const local = await zip.readLocalFileHeaderPromise(entry);
      checkLocalHeader(entry, local);
      const end = local.fileDataStart + entry.compressedSize;
      if (end > startOf(index + 1)) throw notContiguous();
      checkGap(entry, local, file.subarray(end, startOf(index + 1)));
      const packed = file.subarray(local.fileDataStart, end);
      const content = unpack(entry, packed);
      const found = {
        content,
        modified: entry.getLastModDate(),
        deflated: entry.isCompressed() ? packed : undefined,
      };
      if (!name.endsWith('/')) files.set(name, found);
      else if (content.length > 0) throw damaged('a folder has content of its own');
    }
    return files;
  });
}

/** The names in a ZIP, and one small file's content. It neither unpacks nor checks the rest. */
export function peekInZip(
  file: Buffer,
  wanted: string,
  maxBytes: number,
): Promise<{ names: string[]; content?: Buffer }> {
  return withDirectory(file, async (zip, entries) => {
    const names = entries.map(({ fileNameRaw }) => fileNameRaw.toString());
    const entry = entries[names.indexOf(wanted)];
    if (!entry || entry.uncompressedSize > maxBytes) return { names };
    const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry);
    return { names, content: unpack(entry, file.subarray(start, start + entry.compressedSize)) };
  });
}

async function withDirectory<Result>(
  file: Buffer,
  use: (
    zip: ZipFile,
    entries: Entry[],
    directory: { start: number; end: number },
  ) => Promise<Result>,
): Promise<Result> {
  try {
    const zip = await fromBufferPromise(file, { decodeStrings: false });
    if (zip.entryCount > MAX_ENTRIES) {
      throw tooComplex(`it has more than ${MAX_ENTRIES.toLocaleString('en-US')} entries`);
    }
    const start = Number(zip.readEntryCursor);
    const entries: Entry[] = [];
    for await (const entry of zip.eachEntry()) entries.push(entry);
    return await use(zip, entries, { start, end: Number(zip.readEntryCursor) });
  } catch (error) {
    throw error instanceof ContainerRejected ? error : damaged('it is not a whole ZIP file');
  }
}

function unpack(entry: Entry, packed: Buffer): Buffer {
  if (!entry.canDecodeFileData()) {
    throw damaged('an entry is encrypted, or is compressed by another method than deflate');
  }
  const content = entry.isCompressed() ? inflate(packed, entry.uncompressedSize) : packed;
  if (content?.length !== entry.uncompressedSize || crc32(content) !== entry.crc32) {
    throw damaged("an entry's size or checksum is wrong");
  }
  return content;
}

/** Stops at the stated size. A stream that ends early could hide another entry behind it. */
function inflate(packed: Buffer, size: number): Buffer | undefined {
  const chunkSize = Math.max(size + 1, constants.Z_MIN_CHUNK);
  try {
    const { buffer, engine } = inflateRawSync(packed, {
      info: true,
      chunkSize,
      maxOutputLength: size + 1,
    }) as unknown as { buffer: Buffer; engine: { bytesWritten: number } };
    return engine.bytesWritten === packed.length ? buffer : undefined;
  } catch {
    return undefined;
  }
}
