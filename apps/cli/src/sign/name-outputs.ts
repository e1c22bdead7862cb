import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Input } from './find-inputs.js';
import type { Journal } from './journal.js';

export interface Job {
  path: string;
  /** Below the output folder. */
  output: string;
}

/** Some file systems ignore differences of case and of Unicode normalization. */
const fold = (name: string): string => name.normalize().toLowerCase();

/** A .p7m that is signed again gains a signer, and is still the same kind of file. */
function withExtension(name: string, extension: string): string {
  return extension === '.p7m' && fold(name).endsWith(extension) ? name : name + extension;
}

/**
 * An input keeps the output name that it had before. A new input gets the simplest name that no
 * other input competes for, so the order of the arguments does not matter.
 */
export async function nameOutputs(
  inputs: Input[],
  extension: string,
  journal: Journal,
): Promise<Job[]> {
  const tagOf = ({ place }: Input): string =>
    createHash('sha256').update(journal.relative(place)).digest('hex').slice(0, 12);
  const spellings = [
    ({ name }: Input) => name,
    ({ folderName, name }: Input) => join(folderName, name),
    (input: Input) => join(`${input.folderName}-${tagOf(input)}`, input.name),
  ];

  const taken = new Set(Array.from(journal.names(), fold));
  const claims: { place: string; output: string }[] = [];
  let unnamed = inputs.filter(({ place }) => !journal.outputOf(place, extension));
  for (const spell of spellings) {
    const wanted = unnamed.map((input) => ({
      input,
      output: withExtension(spell(input), extension),
    }));
    const rivals = new Map<string, number>();
    for (const { output } of wanted) rivals.set(fold(output), (rivals.get(fold(output)) ?? 0) + 1);
    unnamed = [];
    for (const { input, output } of wanted) {
      const isFree = rivals.get(fold(output)) === 1 && !taken.has(fold(output));
      if (isFree || spell === spellings.at(-1)) {
        taken.add(fold(output));
        claims.push({ place: input.place, output });
      } else unnamed.push(input);
    }
  }
  await journal.claim(claims, extension);
  return inputs.map(({ path, place }) => ({
    path,
    output: journal.outputOf(place, extension) as string,
  }));
}
