import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { isInstalled } from './programs.js';
import { run } from './run.js';

/** Debian has neither. The tests' script is written for this pyHanko's interface. */
const PACKAGES = ['pyhanko=0.17', 'verapdf'];
/** Where the tests look for them. */
const LINK = 'node_modules/.cache/validators';

/** Installs pyHanko and veraPDF in the user's cache, where every clone finds them. */
export async function installCondaValidators() {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  const folder = join(cache, 'quillgate', 'validators', PACKAGES.join('_').replaceAll('=', '-'));
  const stamp = join(folder, '.complete');
  mkdirSync(dirname(LINK), { recursive: true });
  rmSync(LINK, { force: true });

  if (!existsSync(stamp)) {
    if (!isInstalled('micromamba')) {
      const missing = 'Missing: micromamba, which installs pyHanko and veraPDF.';
      if (!process.env.QGW_TEST_ALL_VALIDATORS) {
        console.warn(`${missing} The tests that need them are skipped.`);
        return;
      }
      console.error(missing);
      process.exit(1);
    }
    console.log(`Installing pyHanko and veraPDF from conda-forge into ${folder}...`);
    rmSync(folder, { recursive: true, force: true });
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    await run(['micromamba', 'create', '-yq', '--prefix', folder, ...channel, ...PACKAGES]);
    writeFileSync(stamp, '');
  }
  symlinkSync(folder, LINK);
}
