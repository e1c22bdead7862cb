import type { Command } from 'commander';
import type { ListStatus } from '#trust';
import { CommandError } from '../../command-error.js';
import { connectionOf } from '../../connection.js';
import { OperatorApi } from '../operator-api.js';

const EU_LIST = 'https://ec.europa.eu/tools/lotl/eu-lotl.xml';
/** A refresh waits for every country's server. */
const TIMEOUT_MS = 290_000;

export function addTrustedListCommands(admin: Command): void {
  const connect = async (): Promise<OperatorApi> => {
    const { url } = admin.opts<{ url?: string }>();
    return new OperatorApi(await connectionOf(process.env, 'adminToken', url), TIMEOUT_MS);
  };

  const lists = admin
    .command('trusted-lists')
    .description("show a trusted list's signers, and print its setting; list, refresh and import")
    .argument('[sources...]', "a list's URL, or its file with those of its pivots", [EU_LIST])
    .option('--name <name>', 'its name in the setting (default: its territory)')
    .action(async (sources: string[], { name }: { name?: string }) => {
      const { showSetup } = await import('./show-setup.js');
      await showSetup(sources, name, process.env);
    });
  lists
    .command('list')
    .description('show the lists that are held')
    .action(async () => print(await (await connect()).list(['trusted-lists'])));
  lists
    .command('refresh <name>')
    .description('fetch a list and its national lists now')
    .action(async (name: string) => {
      const answer = await (await connect()).call('POST', ['trusted-lists', name, 'refresh']);
      const { data } = answer as { data: ListStatus[] };
      print(data);
      const failed = data.filter(({ error }) => error).map(({ territory }) => territory ?? name);
      if (failed.length > 0) throw new CommandError(`Not refreshed: ${failed.join(', ')}.`);
    });
  lists
    .command('import <name> <files...>')
    .description('import lists and pivots from files, in any order')
    .action(async (name: string, files: string[]) => {
      const { importLists } = await import('./import-lists.js');
      await importLists(await connect(), name, files);
    });
}

function print(answer: unknown): void {
  console.log(JSON.stringify(answer, null, 2));
}
