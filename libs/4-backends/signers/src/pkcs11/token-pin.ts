import { readFile } from 'node:fs/promises';
import type { Pkcs11Settings } from './pkcs11-settings.js';

/** Read for each login, so that a changed file needs no restart. */
export async function readPin({ pin, pinFile }: Pkcs11Settings): Promise<string> {
  if (pin) return pin;
  if (!pinFile) throw new Error('It needs a pin or a pinFile.');
  const bytes = await readFile(pinFile).catch(({ code }: NodeJS.ErrnoException) => {
    throw new Error(`Its pinFile cannot be read (${code}).`);
  });
  // Strip the line break and byte order mark that an editor or `echo` may add. They would make the
  // PIN wrong, and use up one of the token's few attempts.
  const text = new TextDecoder().decode(bytes).replace(/[\r\n]+$/, '');
  if (!text) throw new Error('Its pinFile is empty.');
  return text;
}
