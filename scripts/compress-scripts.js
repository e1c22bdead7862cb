import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

/** A Vite plugin. A page on a slow line waits mostly for its scripts, so the API sends these copies. */
export const compressScripts = {
  name: 'compress-scripts',
  writeBundle({ dir }) {
    for (const path of readdirSync(dir, { recursive: true })) {
      if (!/\.(m?js|css)$/.test(path)) continue;
      writeFileSync(join(dir, `${path}.gz`), gzipSync(readFileSync(join(dir, path))));
    }
  },
};
