import { readFile } from 'node:fs/promises';
import type { Pkcs11Settings } from './pkcs11-settings.js';

/** Read for each login, so that a changed file needs no restart. */
export async function readPin({ pin, pinFile }: Pkcs11Settings): Promise<string> {
  if (pin) return pin;
  if (!pinFile) throw new Error('It needs a pin or a pinFile.');
  const bytes = await readFile(pinFile).catch(({ code }: NodeJS.ErrnoException) => {
    throw new Error(`Its pinFile cannot be read (${code}).`);
  });
  // What an editor or `echo` adds, a byte order mark too, would cost one of the token's few tries.
  const text = new TextDecoder().decode(bytes).replace(/[\r\n]+$/, '');
  if (!text) throw new Error('Its pinFile is empty.');
  return text;
}
