import { rmSync } from 'node:fs';
import { sourceFiles, whenChanged } from './fingerprint.js';
import { run } from './run.js';

const SETTINGS = [
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'tsconfig.client.json',
  'scripts/compress-scripts.js',
];
const VITE = ['node_modules/vite/bin/vite.js', 'build'];

const PARTS = [
  {
    name: 'the service',
    sources: ['apps/api', 'apps/cli', 'apps/worker', 'libs', 'prisma/schema'],
    output: 'dist/apps',
    command: [...VITE, 'apps/cli'],
  },
  {
    name: 'the SDK',
    sources: ['libs/client'],
    output: 'dist/libs',
    command: ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.client.json'],
  },
  {
    name: 'the dashboard',
    sources: ['apps/dashboard', 'apps/signing-page/src/pdf'],
    output: 'dist/dashboard',
    command: [...VITE, 'apps/dashboard'],
  },
  {
    name: 'the signing page',
    sources: ['apps/signing-page'],
    output: 'dist/signing-page',
    command: [...VITE, 'apps/signing-page'],
  },
];

/** Builds each part whose sources have changed. It checks no types: `npm run typecheck` does. */
export async function build() {
  await run([process.execPath, 'scripts/generate.js']);
  for (const { name, sources, output, command } of PARTS) {
    const inputs = [...SETTINGS, ...sources.flatMap(sourceFiles)];
    await whenChanged({ inputs, stamp: `${output}/.fingerprint` }, async () => {
      console.log(`Building ${name}...`);
      rmSync(output, { recursive: true, force: true });
      // Any other value that the shell has set would ship React's development build.
      await run([process.execPath, ...command], { env: { NODE_ENV: 'production' } });
    });
  }
}
