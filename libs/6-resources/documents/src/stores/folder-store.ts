import { randomBytes, randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import { access, link, mkdir, open, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { newId } from '#data';
import { StartupError } from '#errors';
import type { InstallationSecrets } from '#vault';
import { STORED_SEGMENT_BYTES } from '../content/encoding.js';
import { type ContentStore, type Range, StoreFailed } from './content-store.js';
import { OpenFiles } from './open-files.js';
import { PADDED_SEGMENT_BYTES, readBlocks, writeBlocks } from './whole-blocks.js';

/** Holds a random id that Postgres also has, so that a process cannot start on another folder. */
const MARK = 'quillgate';
export const MARK_SECRET = 'content folder';
/** It takes one block, which a disk with larger ones refuses in direct I/O. */
const TRIAL_BYTES = 16;
const SUBFOLDERS = Array.from({ length: 256 }, (_, number) => Buffer.of(number).toString('hex'));

/** One file for each blob, in the subfolder that the end of its id names. */
export class FolderStore implements ContentStore {
  private readonly forReading: OpenFiles;
  private readonly forWriting: OpenFiles;

  private constructor(
    private readonly folder: string,
    flags = 0,
  ) {
    this.forReading = new OpenFiles(constants.O_RDONLY | flags);
    this.forWriting = new OpenFiles(constants.O_WRONLY | constants.O_CREAT | flags);
  }

  /** Stops the start unless this is the installation's folder, and new content can be stored. */
  static async open(folder: string, secrets: InstallationSecrets): Promise<FolderStore> {
    const store = new FolderStore(folder);
    try {
      await checkMark(folder, await secrets.obtain(MARK_SECRET, () => store.prepare()));
      await store.makeSubfolders();
      // Filling the system's cache can cost more than all else that is done with a large document.
      // File systems refuse direct I/O in many ways, and any other fault fails the second trial too.
      return await new FolderStore(folder, constants.O_DIRECT).tried().catch(() => store.tried());
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (!syscall && !(error instanceof StoreFailed)) throw error;
      throw new StartupError(`QGW_CONTENT_DIR: cannot use ${folder} (${code}).`);
    }
  }

  async put(id: string, segment: number, bytes: Buffer): Promise<void> {
    const path = this.pathOf(id);
    await this.forWriting
      .use(path, bytes.length === STORED_SEGMENT_BYTES, async (file) => {
        await writeBlocks(file, segment * PADDED_SEGMENT_BYTES, bytes);
        await file.datasync();
      })
      .catch(fail);
    // The file's name is durable only once its folder is.
    if (segment === 0) await syncFolder(dirname(path)).catch(fail);
  }

  async read({ id, offset, length }: Range): Promise<Buffer | null> {
    const segment = Math.floor(offset / STORED_SEGMENT_BYTES);
    const start = offset % STORED_SEGMENT_BYTES;
    const found = await this.forReading
      .use(this.pathOf(id), start + length === STORED_SEGMENT_BYTES, (file) =>
        readBlocks(file, segment * PADDED_SEGMENT_BYTES + start, length),
      )
      .catch(unlessMissing)
      .catch(fail);
    if (!found) await this.assertMounted();
    return found;
  }

  async delete(id: string): Promise<void> {
    await rm(this.pathOf(id), { force: true }).catch(fail);
    // Otherwise a power cut could bring the file back. It also fails if the folder is not mounted.
    await syncFolder(dirname(this.pathOf(id))).catch(fail);
  }

  private async tried(): Promise<this> {
    const [id, bytes] = [newId('blob'), randomBytes(TRIAL_BYTES)];
    try {
      await this.put(id, 0, bytes);
      const found = await this.read({ id, offset: 0, length: bytes.length, isOnePiece: false });
      if (!found?.equals(bytes)) throw new StoreFailed('a file was read back changed');
    } finally {
      await this.delete(id);
    }
    return this;
  }

  /** A file is missing only if the folder is there. Otherwise this is an outage. */
  private assertMounted(): Promise<void> {
    return access(join(this.folder, MARK)).catch(fail);
  }

  private pathOf(id: string): string {
    return join(this.folder, id.slice(-2), id);
  }

  /** Answers the folder's id. Of several processes that come at once, the first gives it. */
  private async prepare(): Promise<string> {
    const [mark, id] = [join(this.folder, MARK), randomUUID()];
    const created = await mkdir(this.folder, { recursive: true, mode: 0o700 });
    if (created) await syncFolder(dirname(created));
    await writeFile(`${mark}.${id}`, id, { flush: true, mode: 0o600 });
    await link(`${mark}.${id}`, mark).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'EEXIST') throw error;
    });
    await rm(`${mark}.${id}`);
    await syncFolder(this.folder);
    return readFile(mark, 'utf8');
  }

  private async makeSubfolders(): Promise<void> {
    const options = { recursive: true, mode: 0o700 };
    await Promise.all(SUBFOLDERS.map((name) => mkdir(join(this.folder, name), options)));
    await syncFolder(this.folder);
  }
}

export async function checkMark(folder: string, expected: string): Promise<void> {
  if ((await readFile(join(folder, MARK), 'utf8').catch(unlessMissing)) === expected) return;
  throw new StartupError(
    `QGW_CONTENT_DIR: ${folder} is not this installation's content folder. Every process ` +
      `must share one folder. To move it, copy all of it, with the file named ${MARK}.`,
  );
}

async function syncFolder(path: string): Promise<void> {
  const folder = await open(path);
  try {
    // Windows refuses to flush a folder, and journals its names instead.
    if (process.platform !== 'win32') await folder.sync();
  } finally {
    await folder.close();
  }
}

function unlessMissing(error: NodeJS.ErrnoException): null {
  if (error.code === 'ENOENT') return null;
  throw error;
}

function fail(error: NodeJS.ErrnoException): never {
  throw error.syscall ? new StoreFailed(error.code!) : error;
}
