import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isInstalled } from './programs.js';
import { run } from './run.js';

/** What Debian lacks. The tests find each set of packages under its name in `LINKS`. */
const TOOLS = {
  // The tests' script is written for this pyHanko's interface.
  validators: ['pyhanko=0.17', 'verapdf'],
  compose: ['docker-compose'],
  seaweedfs: ['seaweedfs'],
};
const LINKS = 'node_modules/.cache';

/** Installs the tests' programs from conda-forge in the user's cache, where every clone finds them. */
export async function installCondaTools() {
  mkdirSync(LINKS, { recursive: true });
  for (const [name, packages] of Object.entries(TOOLS)) await install(name, packages);
}

async function install(name, packages) {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  const folder = join(cache, 'quillgate', name, packages.join('_').replaceAll('=', '-'));
  const stamp = join(folder, '.complete');
  const link = join(LINKS, name);
  rmSync(link, { force: true });

  if (!existsSync(stamp)) {
    if (!isInstalled('micromamba')) {
      const missing = `Missing: micromamba, which installs ${packages.join(' and ')}.`;
      if (!process.env.QGW_TEST_ALL_VALIDATORS) {
        console.warn(`${missing} Some tests are skipped.`);
        return;
      }
      console.error(missing);
      process.exit(1);
    }
    console.log(`Installing ${packages.join(' and ')} from conda-forge into ${folder}...`);
    rmSync(folder, { recursive: true, force: true });
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    await run(['micromamba', 'create', '-yq', '--prefix', folder, ...channel, ...packages]);
    writeFileSync(stamp, '');
  }
  symlinkSync(folder, link);
}
