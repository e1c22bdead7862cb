import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Runs `step` unless it last succeeded on these same `inputs`. The `stamp` file lies inside the
 * step's output, so deleting the output runs the step again.
 */
export async function whenChanged({ inputs, stamp }, step) {
  const hash = createHash('sha256');
  for (const file of inputs) hash.update(`${file}\0`).update(readFileSync(file));
  const fingerprint = hash.digest('hex');

  if (existsSync(stamp)) {
    if (readFileSync(stamp, 'utf8') === fingerprint) return;
    // A step that is interrupted leaves an output that matches no inputs, the former ones included.
    writeFileSync(stamp, '');
  }
  await step();
  writeFileSync(stamp, fingerprint);
}

export function sourceFiles(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => !/\.test\.ts$|(^|\/)(generated\/|\.)/.test(name))
    .map((name) => join(folder, name))
    .filter((file) => statSync(file).isFile())
    .sort();
}
