import { randomBytes } from 'node:crypto';
import type { DataFolder } from './data-folder.js';

const FILE = 'secrets.json';

export interface DevSecrets {
  masterKey: string;
  adminToken: string;
  postgresPassword: string;
  redisPassword: string;
}

/** The secrets are generated once, and saved before anything is stored with them. */
export async function loadDevSecrets(folder: DataFolder): Promise<DevSecrets> {
  const kept = await folder.read<DevSecrets>(FILE);
  if (kept) return kept;
  const secrets = {
    masterKey: randomBytes(32).toString('base64'),
    adminToken: randomBytes(24).toString('hex'),
    postgresPassword: randomBytes(24).toString('hex'),
    redisPassword: randomBytes(24).toString('hex'),
  };
  await folder.write(FILE, secrets);
  return secrets;
}
