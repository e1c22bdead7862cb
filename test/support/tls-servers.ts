import { appendFile, chown, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { findProgram } from '../../apps/cli/src/servers/find-program.js';
import { freePort, isListening, LOOPBACK } from '../../apps/cli/src/servers/loopback.js';
import { postgresAccount } from '../../apps/cli/src/servers/postgres-account.js';
import { PrivatePostgres } from '../../apps/cli/src/servers/private-postgres.js';
import { TetheredProcess } from '../../apps/cli/src/servers/tethered-process.js';
import { createTestIdentity } from './openssl-pki.js';
import { query } from './servers.js';
import { temporaryFolder } from './temporary-folder.js';

export type TlsServers = Awaited<ReturnType<typeof prepareTlsServers>>;

/** Starts servers that speak TLS alone, with a private CA's certificate for 127.0.0.1. */
export async function prepareTlsServers() {
  const folder = await temporaryFolder();
  const stops: (() => Promise<unknown>)[] = [];
  const identity = await createTestIdentity({
    keyType: 'ec',
    keyUsage: 'digitalSignature',
    extensions: `subjectAltName=IP:${LOOPBACK}`,
  });

  async function save(name: string, content: string) {
    const path = join(folder.path, name);
    await writeFile(path, content, { mode: 0o600 });
    return path;
  }
  const files = {
    cert: await save('cert.pem', identity.chainPem),
    key: await save('key.pem', identity.privateKeyPem),
    ca: await save('ca.pem', identity.rootPem),
  };

  /** Answers its URL, with no query. */
  async function startPostgres() {
    const options = { folder: folder.path, password: 'postgres-secret', port: await freePort() };
    const postgres = new PrivatePostgres(options);
    stops.push(() => postgres.crash());
    await postgres.start();
    const account = postgresAccount();
    for (const [name, content] of Object.entries({
      'server.crt': identity.chainPem,
      'server.key': identity.privateKeyPem,
      'pg_hba.conf': 'hostssl all all all scram-sha-256\n',
    })) {
      const path = await save(`postgres/data/${name}`, content);
      if (account) await chown(path, account.uid, account.gid);
    }
    await appendFile(join(folder.path, 'postgres/data/postgresql.conf'), 'ssl = on\n');
    await query(postgres.url, 'SELECT pg_reload_conf()');
    const refusesPlain = () => expect(query(postgres.url, 'SELECT')).rejects.toThrow('pg_hba');
    await vi.waitFor(refusesPlain, 10_000);
    return postgres.url.split('?')[0]!;
  }

  async function startRedis(settings: string[], ...flags: string[]) {
    const port = await freePort();
    const lines = [
      `bind ${LOOPBACK}`,
      'port 0',
      `tls-port ${port}`,
      `tls-cert-file "${files.cert}"`,
      `tls-key-file "${files.key}"`,
      `tls-ca-cert-file "${files.ca}"`,
      'tls-auth-clients no',
      'tls-replication yes',
      ...settings,
    ];
    const args = [await save(`redis-${port}.conf`, lines.join('\n')), ...flags];
    const server = new TetheredProcess(findProgram('redis-server'), args, {
      cwd: folder.path,
      stdio: 'ignore',
      orphanSignal: 'KILL',
    });
    const kill = () => server.end('SIGKILL');
    stops.push(kill);
    await vi.waitUntil(() => isListening(port), 20_000);
    return { port, kill };
  }

  async function stop() {
    await Promise.all(stops.map((each) => each()));
    await folder.remove();
  }
  return {
    folder: folder.path,
    ca: identity.rootPem,
    files,
    save,
    startPostgres,
    startRedis,
    stop,
  };
}
