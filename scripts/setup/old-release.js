import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { provide } from './cached.js';
import { run } from './run.js';

/** 0.1.0 */
const COMMIT = '7a01758';

/** Builds the release that the upgrade test starts from, with the packages that it had. */
export function buildOldRelease() {
  return provide('old-release', `${COMMIT}-node${process.versions.modules}`, async (cwd) => {
    if (spawnSync('git', ['cat-file', '-e', `${COMMIT}^{commit}`]).status !== 0) {
      console.warn('The git history is missing, so the upgrade is tested from a dump alone.');
      return false;
    }
    console.log(`Building Quillgate 0.1.0 in ${cwd}...`);
    mkdirSync(cwd, { recursive: true });
    await run(['git', 'archive', `--output=${join(cwd, 'source.tar')}`, COMMIT]);
    await run(['tar', 'xf', 'source.tar'], { cwd });
    const script = `await (await import('./scripts/setup/prepare.js')).prepare([])`;
    await run([process.execPath, '--input-type=module', '--eval', script], { cwd });
    return true;
  });
}
