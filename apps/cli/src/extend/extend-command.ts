import { type Command, Option } from 'commander';
import { addPair, inAnyCase } from '../sign/sign-command.js';
import type { ExtendFlags } from './extend-flags.js';

export function addExtendCommand(program: Command): void {
  program
    .command('extend <files...>')
    .description('raise the signatures in files and folders to a level; needs QGW_API_KEY')
    .addOption(
      inAnyCase(new Option('--level <level>', 'LTA also renews an archive timestamp'), [
        'T',
        'LT',
        'LTA',
      ]).makeOptionMandatory(),
    )
    .requiredOption('--out <dir>', 'where the extended files go')
    .option('--signature <file>', 'a detached signature over the one file')
    .option('--metadata <name=value>', 'kept with each extension; repeatable', addPair)
    .addOption(
      inAnyCase(new Option('--priority <priority>', "default: the key's"), ['interactive', 'bulk']),
    )
    .option('--url <url>', "the API's address (default: QGW_URL, or http://127.0.0.1:8080)")
    .option('--json', 'print the report as JSON')
    .option(
      '--overwrite',
      'replace files in --out that this command did not write, or that were changed since',
    )
    .addHelpText(
      'after',
      '\nThe password of encrypted PDFs is read from QGW_DOCUMENT_PASSWORD.\n' +
        'A rerun skips the files that are already in --out. Exit status: 1 if any file failed.',
    )
    .action(async (paths: string[], flags: ExtendFlags) => {
      const { runExtend } = await import('./run-extend.js');
      process.exitCode = await runExtend(paths, flags, process.env);
    });
}
