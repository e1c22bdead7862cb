import type { Config } from '../config/config.js';
import type { Database } from '../database/database.js';
import { StartupError } from '../errors/startup-error.js';
import { Vault } from './vault.js';

/** Refuses keys that cannot open what is stored, and records that the current one is in use. */
export async function openVault(config: Config, database: Database): Promise<Vault> {
  const vault = new Vault(config.masterKeys);
  await database.transaction(async (tx) => {
    // Two first starts with different keys must not both find the table empty.
    await tx.query('LOCK TABLE master_keys IN EXCLUSIVE MODE');
    const missing = await tx.query('SELECT FROM master_keys WHERE id <> ALL ($1)', [vault.keyIds]);
    if (missing.length > 0) {
      throw new StartupError(
        'QGW_MASTER_KEY cannot open what is stored. Set the key that this database was used ' +
          'with; after a change of key, keep the old one in QGW_MASTER_KEY_PREVIOUS.',
      );
    }
    await tx.query('INSERT INTO master_keys VALUES ($1) ON CONFLICT DO NOTHING', [vault.keyIds[0]]);
  });
  return vault;
}
