// Vitest's global set-up. Copying a migrated Postgres takes a fifth of the time of making one.
import { startServers } from './servers.js';

export default async function setUp() {
  const servers = await startServers();
  await Promise.all([servers.postgres.stop(), servers.redis.stop()]);
  process.env.QGW_TEST_POSTGRES_TEMPLATE = JSON.stringify(servers.options);
  return servers.stop;
}
