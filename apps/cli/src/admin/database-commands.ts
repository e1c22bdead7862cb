import type { Command } from 'commander';

/** The commands that work on Postgres itself, with no API and no admin token. */
export function addDatabaseCommands(admin: Command): void {
  admin
    .command('rekey')
    .description('move all that is stored to QGW_MASTER_KEY; needs DATABASE_URL and both keys')
    .action(() => rekey(process.env));
  admin
    .command('restored')
    .description('after a restore, end every unfinished signature as 9011; needs DATABASE_URL')
    .action(() => restored(process.env));
}

async function rekey(env: NodeJS.ProcessEnv): Promise<void> {
  const { loadDatabaseUrl, loadMasterKeys } = await import('#config');
  const { Database } = await import('#database');
  const { openVault, Rekey } = await import('#vault');
  const masterKeys = loadMasterKeys(env);
  const database = await Database.connect({ databaseUrl: loadDatabaseUrl(env) });
  const vault = await openVault({ role: 'rekey', masterKeys }, database);
  const retired = await new Rekey(database, vault).run((table, moved) => {
    console.log(`${table}: ${moved} moved`);
  });
  console.log('Everything stored is under QGW_MASTER_KEY.');
  if (retired) {
    console.log('QGW_MASTER_KEY_PREVIOUS can be dropped. Earlier backups still need it.');
  } else if (masterKeys.length > 1) {
    console.log('QGW_MASTER_KEY_PREVIOUS was never used. If it is the new key, swap the two.');
  }
}

async function restored(env: NodeJS.ProcessEnv): Promise<void> {
  const { loadDatabaseUrl } = await import('#config');
  const { Database } = await import('#database');
  const { endRestored } = await import('#signatures');
  const { postponeRetention, RETENTION_GRACE_DAYS } = await import('#accounts');
  const database = await Database.connect({ databaseUrl: loadDatabaseUrl(env) });
  const ended = await endRestored(database);
  await postponeRetention(database);
  console.log(`Unfinished signatures ended as 9011: ${ended}.`);
  console.log(`Retention erases nothing for ${RETENTION_GRACE_DAYS} days.`);
  console.log('Before any worker starts, redo what was changed since the backup: see the runbook.');
}
