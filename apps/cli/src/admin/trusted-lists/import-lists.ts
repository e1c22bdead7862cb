import { CommandError } from '../../command-error.js';
import { type OperatorApi, Refused } from '../operator-api.js';
import { type ListFile, readListFile } from './list-files.js';

/** One file's fault does not keep the others out. */
export async function importLists(api: OperatorApi, name: string, paths: string[]): Promise<void> {
  const faults: string[] = [];
  const files: ListFile[] = [];
  for (const path of paths) {
    try {
      files.push(await readListFile(path));
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      faults.push(error.message);
    }
  }

  let refusals: { territory: string; message: string }[] = [];
  for (const { path, file, list } of files.sort(byTrust)) {
    const { territory, sequence, serviceCount } = list;
    try {
      await api.call('POST', ['trusted-lists', name, 'import'], {
        content: file.toString('base64'),
      });
      console.log(`${path}: imported ${territory} number ${sequence}, ${serviceCount} services.`);
      // An earlier issue that was refused, such as an old pivot, turns out not to be needed.
      refusals = refusals.filter((refusal) => refusal.territory !== territory);
    } catch (error) {
      if (!(error instanceof Refused && [413, 422].includes(error.status))) throw error;
      refusals.push({ territory, message: `${path}: ${error.reason}` });
    }
  }
  faults.push(...refusals.map(({ message }) => message));
  if (faults.length > 0) throw new CommandError(['Not imported:', ...faults].join('\n'));
}

/** Each issue of a list of lists says who may sign the next, and who may sign the national lists. */
function byTrust({ list: a }: ListFile, { list: b }: ListFile): number {
  return Number(b.isListOfLists) - Number(a.isListOfLists) || a.sequence - b.sequence;
}
