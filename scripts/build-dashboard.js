// Builds the dashboard into dist/dashboard, unless it is up to date.
import { sourceFiles, whenChanged } from './setup/fingerprint.js';
import { run } from './setup/run.js';

await whenChanged(
  {
    inputs: ['package-lock.json', ...sourceFiles('apps/dashboard')],
    stamp: 'dist/dashboard/.fingerprint',
  },
  () =>
    run([process.execPath, 'node_modules/vite/bin/vite.js', 'build', 'apps/dashboard'], {
      // Any other value that the shell has set would ship React's development build.
      env: { NODE_ENV: 'production' },
    }),
);
