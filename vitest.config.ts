import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { NO_CLOUD_LOOKUP } from './test/support/no-cloud-lookup.js';

// No test may take on the role of the machine that runs it.
for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) delete process.env[name];
Object.assign(process.env, NO_CLOUD_LOOKUP);

/** These wait out leases and rate limits for a minute or more, so they must not start last. */
const LONG_FILES =
  /chaos|sign-command|queue-|overload|dashboard|signing-page|waiting|dev\.test|upgrade|outages/;

/**
 * Test files share processes, so that the sources are loaded and optimized once. A file that changes
 * or measures its whole process gets one of its own.
 */
const NEEDS_OWN_PROCESS =
  /vi\.(mock|doMock|stub|useFakeTimers|setSystemTime)|setGlobalDispatcher|setServers|resourceUsage|assign\(process\.env|process\.env\.\w+ = /;

const TEST_FILES = ['apps', 'libs', 'test']
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => `${folder}/${name}`),
  )
  .filter((file) => file.endsWith('.test.ts'));
const ALONE = TEST_FILES.filter((file) => NEEDS_OWN_PROCESS.test(readFileSync(file, 'utf8')));

class LongFilesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    // A shared process ends when the next file needs its own, so those files are kept together.
    const rank = ({ moduleId, project }: TestSpecification): number =>
      (project.config.isolate ? [0, 3] : [1, 2])[LONG_FILES.test(moduleId) ? 0 : 1]!;
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

/** Later versions of Node do not start with this flag. */
const OPTIMIZE_LATER = process.version.startsWith('v20.') ? ['--interrupt-budget=500000'] : [];

const EACH_PROJECT = {
  // Code under test must not use this machine's proxy.
  env: { HTTPS_PROXY: '', https_proxy: '', HTTP_PROXY: '', http_proxy: '' },
  // Less optimizing and garbage collection, in the test runner's processes alone.
  execArgv: [...OPTIMIZE_LATER, '--heap-growing-percent=100', '--min-semi-space-size=16'],
  testTimeout: 60_000,
  hookTimeout: 120_000,
};

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...EACH_PROJECT,
          name: 'shared',
          include: ['{apps,libs,test}/**/*.test.ts'],
          exclude: ALONE,
          isolate: false,
        },
      },
      { test: { ...EACH_PROJECT, name: 'alone', include: ALONE } },
    ],
    globalSetup: 'test/support/postgres-template.ts',
    // An end-to-end file runs its own Postgres, Redis, APIs and workers, and also waits a lot.
    maxWorkers: Math.max(3, Math.floor(availableParallelism() / 2)),
    sequence: { sequencer: LongFilesFirst },
  },
});
