import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { CommandError } from '../command-error.js';
import { identityOf, type OutputFolder } from './output-folder.js';

export interface Input {
  /** As the user would write it. */
  path: string;
  /** Its location, with the symbolic links in its folder's path resolved. */
  place: string;
  /** Its path below the folder that was given, or else its bare name. */
  name: string;
  /** The name of the folder that was given, or else of the file's own folder. */
  folderName: string;
}

export interface Found {
  inputs: Input[];
  failures: { path: string; error: Error }[];
  /** Hidden entries, files of other kinds, and this command's own outputs. */
  ignored: number;
  /** Identifies each input's file, whatever other names that file has. */
  identities: Set<string>;
}

/** The files of a folder that may hold signatures. */
export const SIGNED_FILES = /\.(pdf|p7m|xml|xsig|json|jws|asic[es]|sc[es]|[abe]doc)$/i;

interface Search {
  /** The names to take from a folder. Default: all. */
  wanted?: RegExp;
  folder?: OutputFolder;
}

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** Refuses several paths or a folder, for an option that is about one file. */
export async function requireOneFile(option: string, paths: string[]): Promise<void> {
  if (paths.length > 1 || (await isFolder(paths[0]!))) {
    throw new CommandError(`${option} goes with one file.`);
  }
}

/**
 * Finds each file once. A file that is named directly is always included. In a folder, only likely
 * inputs are.
 */
export async function findInputs(paths: string[], { wanted, folder }: Search): Promise<Found> {
  const found: Found = { inputs: [], failures: [], ignored: 0, identities: new Set() };
  const seen = new Set<string>();
  /** Links are followed last, so that a folder is found under its real name if possible. */
  const links: Input[] = [];
  const isWanted = (name: string): boolean => wanted?.test(name) ?? true;

  async function visit(entry: Input, isNamed: boolean): Promise<void> {
    const stats = await stat(entry.path, { bigint: true });
    if (stats.isDirectory()) return walk(isNamed ? { ...entry, name: '' } : entry, isNamed);
    if (seen.has(entry.place)) return;
    if (isNamed) found.identities.add(identityOf(stats));
    if ((!isNamed && !isWanted(entry.name)) || folder?.hasWritten(await realpath(entry.path))) {
      found.ignored++;
      return;
    }
    if (!stats.isFile()) throw new Error('It is not a regular file.');
    seen.add(entry.place);
    found.identities.add(identityOf(stats));
    found.inputs.push(entry);
  }

  async function walk(parent: Input, isNamed: boolean): Promise<void> {
    const place = await realpath(parent.path);
    if (seen.has(place) || (place === folder?.path && !isNamed)) return;
    seen.add(place);
    const children = await readdir(place, { withFileTypes: true });
    for (const child of children.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const entry = {
        path: join(parent.path, child.name),
        place: join(place, child.name),
        name: join(parent.name, child.name),
        folderName: isNamed ? basename(place) : parent.folderName,
      };
      if (child.name.startsWith('.')) found.ignored++;
      else if (child.isSymbolicLink()) links.push(entry);
      else await visit(entry, false).catch(failureOf(entry.path));
    }
  }

  function failureOf(path: string): (error: Error) => void {
    return (error) => void found.failures.push({ path, error });
  }

  for (const path of paths) {
    await realpath(dirname(path))
      .then((parent) => {
        const name = basename(path);
        return visit({ path, name, place: join(parent, name), folderName: basename(parent) }, true);
      })
      .catch(failureOf(path));
  }
  for (const link of links) {
    const ignore = (): void => void found.ignored++;
    await visit(link, false).catch(isWanted(link.name) ? failureOf(link.path) : ignore);
  }
  return found;
}
