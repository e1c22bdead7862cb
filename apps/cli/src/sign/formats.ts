import type { Signature } from '#client';

/** For each format, what follows the document's name in the name of the result. */
export const EXTENSIONS: Record<Signature['format'], string> = {
  pades: '',
  cades: '.p7s',
  raw: '.sig',
};
