// Writes Prisma's client, unless it is up to date.
import { readdirSync } from 'node:fs';
import { whenChanged } from './setup/fingerprint.js';
import { run } from './setup/run.js';

await whenChanged(
  {
    inputs: [
      ...readdirSync('prisma/schema').map((file) => `prisma/schema/${file}`),
      'node_modules/prisma/package.json',
    ],
    stamp: 'libs/3-infrastructure/database/src/generated/.fingerprint',
  },
  () =>
    run([process.execPath, 'node_modules/prisma/build/index.js', 'generate', '--no-hints'], {
      env: {
        // Prisma downloads its native schema engine unless this names an executable, although
        // `generate` never runs it. Other Prisma commands do, so it is set for this one alone.
        PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
        // No usage report or version check leaves the machine.
        CHECKPOINT_DISABLE: '1',
      },
    }),
);
