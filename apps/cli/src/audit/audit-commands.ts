import type { Command } from 'commander';
import { URL_HELP } from '../connection.js';
import type { ExportFlags, SaveFlags } from './run-audit.js';
import type { VerifyFlags } from './verify-export.js';

export function addAuditCommands(program: Command): void {
  const audit = program.command('audit').description('export the audit log, and check an export');

  audit
    .command('export')
    .description('print the audit log as JSON Lines; needs an admin QGW_API_KEY')
    .option('--out <file>', 'write it to this file')
    .option('--head <file>', 'also write a signed head that covers it')
    .option('--url <url>', URL_HELP)
    .action(async (flags: ExportFlags) => {
      const { runExport } = await import('./run-audit.js');
      await runExport(flags, process.env);
    });

  for (const [name, what] of [
    ['head', "the log's newest hash, signed by the installation"],
    ['key', 'the public key that checks its heads'],
  ] as const) {
    audit
      .command(name)
      .description(`print ${what}; needs an admin QGW_API_KEY`)
      .option('--out <file>', 'write it to this file')
      .option('--url <url>', URL_HELP)
      .action(async (flags: SaveFlags) => {
        const { runSave } = await import('./run-audit.js');
        await runSave(name, flags, process.env);
      });
  }

  audit
    .command('verify <export>')
    .description('check an export against a signed head, offline')
    .requiredOption('--head <file>', 'a head from the time of the export, or from before')
    .option('--key <key>', "the installation's public key: its file, or its fingerprint")
    .addHelpText(
      'after',
      '\nExit status: 1 if a check fails. The message names the first bad line.',
    )
    .action(async (file: string, flags: VerifyFlags) => {
      const { verifyExport } = await import('./verify-export.js');
      console.log(await verifyExport(file, flags));
    });
}
