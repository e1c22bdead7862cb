import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const LINKS = 'node_modules/.cache';

/**
 * Links `node_modules/.cache/<name>` to a folder in the user's cache, which every clone shares.
 * If that is missing, `make` creates it first, or answers false, and then there is no link.
 */
export async function provide(name, version, make) {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  const folder = join(cache, 'quillgate', name, version);
  const stamp = join(folder, '.complete');
  const link = join(LINKS, name);
  mkdirSync(LINKS, { recursive: true });
  rmSync(link, { force: true });

  if (!existsSync(stamp)) {
    rmSync(folder, { recursive: true, force: true });
    if (!(await make(folder))) return;
    writeFileSync(stamp, '');
  }
  symlinkSync(folder, link);
}
