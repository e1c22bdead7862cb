import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApiClient } from '../support/api-client.js';
import { Command } from '../support/command.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { ROOMY_LIMITS } from './integration.js';

const LIMITS = { ...ROOMY_LIMITS, 'verify-key': 1_000_000, 'verify-org': 1_000_000 };

export type DevService = Awaited<ReturnType<typeof startDev>>;

/** `quillgate dev` in a new folder, and an organization with an RSA-2048 sandbox credential. */
export async function startDev() {
  const folder = await temporaryFolder();
  const dev = new Command(['dev'], { QGW_DATA_DIR: folder.path, PORT: '0' });
  await dev.until(() => dev.output.includes('Quillgate is ready'));
  const { url, adminToken } = JSON.parse(readFileSync(join(folder.path, 'sandbox.json'), 'utf8'));
  const { apiKey, ownerInviteUrl } = await new ApiClient(url, adminToken).create(
    '/admin/v1/organizations',
    {
      name: 'Benchmark',
      tier: 'platform',
      ownerEmail: 'owner@example.com',
      limits: LIMITS,
    },
  );
  const tenant = new ApiClient(url, apiKey.secret);
  await tenant.create('/v1/credentials', { kind: 'sandbox', keyType: 'rsa' });
  return {
    pid: dev.pid,
    tenant,
    ownerInviteUrl: ownerInviteUrl as string,
    async stop() {
      await dev.end('SIGTERM');
      await folder.remove();
    },
  };
}
