import { provide } from './cached.js';
import { isInstalled } from './programs.js';
import { run } from './run.js';

/** What Debian lacks. The tests find each set of packages under its name. */
const TOOLS = {
  // The tests' script is written for this pyHanko's interface.
  validators: ['pyhanko=0.17', 'verapdf'],
  compose: ['docker-compose'],
  helm: ['kubernetes-helm'],
  seaweedfs: ['seaweedfs'],
  vault: ['vault'],
  valkey: ['valkey-server'],
  moto: ['moto', 'flask', 'flask-cors'],
};

/** Installs the tests' programs from conda-forge. */
export async function installCondaTools() {
  for (const [name, packages] of Object.entries(TOOLS)) {
    const version = packages.join('_').replaceAll('=', '-');
    await provide(name, version, (folder) => install(folder, packages));
  }
}

async function install(folder, packages) {
  if (!isInstalled('micromamba')) {
    const missing = `Missing: micromamba, which installs ${packages.join(' and ')}.`;
    if (!process.env.QGW_TEST_ALL_VALIDATORS) {
      console.warn(`${missing} Some tests are skipped.`);
      return false;
    }
    console.error(missing);
    process.exit(1);
  }
  console.log(`Installing ${packages.join(' and ')} from conda-forge into ${folder}...`);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  await run(['micromamba', 'create', '-yq', '--prefix', folder, ...channel, ...packages]);
  return true;
}
