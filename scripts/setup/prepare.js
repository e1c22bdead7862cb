import { build } from './build.js';
import { whenChanged } from './fingerprint.js';
import { installPrograms } from './programs.js';
import { run } from './run.js';

/** Takes a clone from any state to built, doing only what is missing. */
export async function prepare(programs) {
  if (!process.features.require_module) {
    console.error(`Quillgate needs Node.js 20.19+, 22.12+ or 24+. This is ${process.version}.`);
    process.exit(1);
  }
  await installPrograms(programs);
  await installPackages();
  await build();
}

function installPackages() {
  const stamp = 'node_modules/.quillgate-fingerprint';
  return whenChanged({ inputs: ['package-lock.json'], stamp }, async () => {
    console.log('Installing packages...');
    // The build needs the development packages, which NODE_ENV=production would leave out.
    const flags = ['--include=dev', '--no-save', '--no-audit', '--no-fund', '--loglevel=error'];
    // Under `npm pack --dry-run` or `npm install --global`, that npm's flags would reach this one.
    await run(['npm', 'install', ...flags, '--dry-run=false', '--global=false', '--json=false']);
  });
}
