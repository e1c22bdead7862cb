import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const libs = fileURLToPath(new URL('libs', import.meta.url));

export default defineConfig({
  resolve: { alias: [{ find: /^#([a-z]+)$/, replacement: `${libs}/$1/src/index.ts` }] },
  test: {
    include: ['{apps,libs,test}/**/*.test.ts'],
    // An end-to-end file runs its own Postgres, Redis, APIs and workers, and also waits a lot.
    maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
