import type { Command } from 'commander';
import type { VerifyFlags } from './verify-flags.js';

export function addVerifyCommand(program: Command): void {
  program
    .command('verify <files...>')
    .description('verify signed files and folders; needs QGW_API_KEY')
    .option('--signature <file>', 'a detached signature over the one file')
    .option('--extract <folder>', 'write the signed data that the files enclose into this folder')
    .option('--report <file>', "save the one file's report as a PDF")
    .option('--url <url>', "the API's address (default: QGW_URL, or http://127.0.0.1:8080)")
    .option('--json', 'print the report as JSON')
    .addHelpText(
      'after',
      '\nThe password of encrypted PDFs is read from QGW_DOCUMENT_PASSWORD.\n' +
        'Exit status: 0 VALID, 1 not verified, 2 INVALID, 3 INDETERMINATE, 4 UNSIGNED.',
    )
    .action(async (paths: string[], flags: VerifyFlags) => {
      const { runVerify } = await import('./run-verify.js');
      process.exitCode = await runVerify(paths, flags, process.env);
    });
}
