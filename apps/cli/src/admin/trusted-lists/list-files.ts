import { readFile } from 'node:fs/promises';
import { isListRefused, readTrustedList, type TrustedList } from '#trusted-lists';
import { CommandError } from '../../command-error.js';

export interface ListFile {
  path: string;
  file: Buffer;
  list: TrustedList;
}

export async function readListFile(path: string): Promise<ListFile> {
  const file = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new CommandError(`${path}: It cannot be read (${code}).`);
  });
  return { path, file, list: await readListFrom(path, file) };
}

export function readListFrom(source: string, file: Buffer): Promise<TrustedList> {
  return readTrustedList(file).catch((error: unknown) => {
    throw isListRefused(error) ? new CommandError(printable(`${source}: ${error.message}`)) : error;
  });
}

/** Text from a list that nobody has vouched for yet must not act on the terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}]/gu, ' ');
}
