import { createRequire } from 'node:module';
import { dirname } from 'node:path';

/** The folder of Quillgate's package.json, whether this runs from source or from the build. */
export const PACKAGE_ROOT = dirname(
  createRequire(import.meta.url).resolve('quillgate/package.json'),
);
