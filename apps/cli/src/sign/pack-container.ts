import { createReadStream, createWriteStream, rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { asice } from '#asic';
import { CommandError } from '../command-error.js';
import type { Found, Input } from './find-inputs.js';

/**
 * Packs all inputs into an unsigned container, which is then signed like any file. The same files
 * give the same bytes, so a rerun signs nothing twice.
 */
export async function packContainer(found: Found, given: string, out: string): Promise<Input> {
  const bundling = asice.bundling!;
  const [failure] = found.failures;
  if (failure) throw new CommandError(`${failure.path}: ${failure.error.message}`);
  const paths = new Map<string, string>();
  for (const input of found.inputs) {
    const name = input.name.replaceAll(sep, '/');
    const fault = paths.has(name) ? 'is also that of another file' : bundling.faultOfName(name);
    if (fault) throw new CommandError(`${input.path}: Its name ${fault}.`);
    paths.set(name, input.path);
  }
  const files = [...paths.keys()].sort().map((name) => ({
    name,
    open: () => createReadStream(paths.get(name)!),
  }));

  const folder = await mkdtemp(join(tmpdir(), 'quillgate-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const name = basename(given).replace(/\.asice$/i, '');
  const path = join(folder, `${name}.asice`);
  await pipeline(bundling.pack(files), createWriteStream(path));
  // The journal knows an input by its place, which must be the same in every run.
  return { path, name, place: join(out, name), folderName: name };
}
