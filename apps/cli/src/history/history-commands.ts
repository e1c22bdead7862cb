import type { Command } from 'commander';
import { URL_HELP } from '../connection.js';
import { addPair, wholeNumber } from '../sign/sign-command.js';
import type { DownloadFlags, ListFlags } from './run-history.js';

export function addHistoryCommands(program: Command): void {
  program
    .command('list')
    .description('list signatures, newest first; needs QGW_API_KEY')
    .option('--search <text>', "a signature's id, or the start of its reference")
    .option('--reference <reference>', 'the whole reference')
    .option('--status <status>', 'WAIT_SIGN, DONE or ERROR')
    .option('--failure <kind>', 'the kind of ERROR: cancelled, expired or other')
    .option('--error-code <code>', 'like 9005', wholeNumber)
    .option('--metadata <name=value>', 'repeatable; every pair must match', addPair)
    .option('--batch-id <id>', "the batch's members")
    .option('--api-key-id <id>', 'the key that sent them')
    .option('--created-after <time>', 'like 2026-01-31 or 2026-01-31T09:30:00Z')
    .option('--created-before <time>', 'in the same form')
    .option('--limit <n>', 'the most to print', wholeNumber, 50)
    .option('--json', 'print each signature as a line of JSON')
    .option('--url <url>', URL_HELP)
    .action(async (flags: ListFlags) => {
      const { runList } = await import('./run-history.js');
      await runList(flags, process.env);
    });

  program
    .command('download <batch-id>')
    .description("save a batch's signed files as a ZIP; needs QGW_API_KEY")
    .requiredOption('--out <file>', 'the ZIP to write')
    .option('--url <url>', URL_HELP)
    .addHelpText('after', '\nExit status: 1 if a member failed or was erased, and so is left out.')
    .action(async (id: string, flags: DownloadFlags) => {
      const { runDownload } = await import('./run-history.js');
      process.exitCode = await runDownload(id, flags, process.env);
    });
}
