#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { StartupError } from '#errors';
import { addAdminCommands } from './admin/admin-commands.js';
import { addAuditCommands } from './audit/audit-commands.js';
import { CommandError } from './command-error.js';
import { addCredentialCommands } from './credentials/credential-commands.js';
import { addExtendCommand } from './extend/extend-command.js';
import { addHistoryCommands } from './history/history-commands.js';
import { addRequestCommands } from './request/request-commands.js';
import { readSettingFiles } from './setting-files.js';
import { addSignCommand } from './sign/sign-command.js';
import { addVerifyCommand } from './verify/verify-command.js';

// This file runs from dist/apps/cli/src.
const manifest = new URL('../../../../package.json', import.meta.url);
const { version, description } = JSON.parse(readFileSync(manifest, 'utf8')) as {
  version: string;
  description: string;
};

const program = new Command('quillgate')
  .description(description)
  .version(version)
  .showHelpAfterError()
  .hook('preAction', () => readSettingFiles(process.env))
  .addHelpText(
    'after',
    '\nSettings come from the environment. api and worker need DATABASE_URL, REDIS_URL and\n' +
      'QGW_MASTER_KEY (openssl rand -base64 32). migrate needs DATABASE_URL, and dev needs none.\n' +
      'NAME_FILE gives any setting from a file.',
  );

program
  .command('dev')
  .description('run the whole service on loopback, with a sandbox and its own Postgres and Redis')
  .action(async () => {
    const { runDev } = await import('./dev/run-dev.js');
    await runDev(process.env);
  });

program
  .command('migrate')
  .description("bring the database's schema up to date")
  .action(async () => {
    const { loadDatabaseUrl } = await import('#config');
    const { migrate } = await import('#database');
    const { migrations, functions } = await migrate(loadDatabaseUrl(process.env));
    for (const name of migrations) console.log(`Applied ${name}`);
    if (functions.length > 0) console.log(`Database functions applied: ${functions.length}`);
    console.log('The database is up to date.');
  });

program
  .command('doctor')
  .description('try every configured service, and say what is wrong; it changes nothing')
  .action(async () => {
    const { runDoctor } = await import('./doctor/run-doctor.js');
    process.exitCode = await runDoctor(process.env);
  });

for (const [role, job] of [
  ['api', 'serve the HTTP API'],
  ['worker', 'sign what the API has queued'],
] as const) {
  program
    .command(role)
    .description(job)
    .action(async () => {
      const { runRole } = await import('./roles.js');
      await runRole(role, process.env);
    });
}

addSignCommand(program);
addRequestCommands(program);
addVerifyCommand(program);
addExtendCommand(program);
addHistoryCommands(program);
addCredentialCommands(program);
addAuditCommands(program);
addAdminCommands(program);

try {
  await program.parseAsync();
  // Flush first, or exiting would cut off output to a pipe.
  await new Promise((resolve) => process.stdout.write('', resolve));
  process.exit();
} catch (error) {
  const isPlain = error instanceof CommandError || error instanceof StartupError;
  // Print only the stack. An error's other properties can hold a URL with its password.
  console.error(isPlain ? error.message : (error as Error).stack);
  process.exit(1);
}
