import { type Config, loadConfig, loadProxyConfig } from '#config';
import { StartupError } from '#errors';
import { SIGNER_LIST } from '#signers';

/** These only let the other settings load. The checks that would use them are skipped. */
const PLACEHOLDERS: NodeJS.ProcessEnv = {
  DATABASE_URL: 'postgres://unset.invalid/unset',
  REDIS_URL: 'rediss://unset.invalid',
  QGW_MASTER_KEY: Buffer.alloc(32).toString('base64'),
};
const SETTING_NAME = /\b[A-Z][A-Z0-9_]{3,}\b/g;

export interface Settings {
  /** Without the unusable settings. */
  config: Config;
  faults: string[];
  unusable: Set<string>;
}

/** Loads the settings as a start does, but sets each faulty one aside and goes on. */
export function readSettings(given: NodeJS.ProcessEnv): Settings {
  const env = { ...given };
  const faults: string[] = [];
  const unusable = new Set<string>();
  for (;;) {
    try {
      loadProxyConfig(env);
      return { config: loadConfig(env, 'api', { signerList: SIGNER_LIST }), faults, unusable };
    } catch (error) {
      if (!(error instanceof StartupError)) throw error;
      const before = new Set(unusable);
      for (const line of error.message.split('\n')) {
        const [name = '', ...others] = line.match(SETTING_NAME) ?? [];
        // A fault in one that was set aside means that another needs it, as a certificate its key.
        if (before.has(name)) others.forEach((other) => unusable.add(other));
        else faults.push(line);
        unusable.add(name);
      }
      if (unusable.size === before.size) throw error;
      for (const name of unusable) {
        env[name] = PLACEHOLDERS[name];
        env[name.toLowerCase()] = undefined;
      }
    }
  }
}
