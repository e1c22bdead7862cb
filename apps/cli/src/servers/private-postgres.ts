import { closeSync, existsSync, openSync } from 'node:fs';
import { chown, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { findPostgresProgram } from './find-program.js';
import { LOOPBACK } from './loopback.js';
import { PidFile } from './pid-file.js';
import { postgresAccount } from './postgres-account.js';
import {
  type PrivateServer,
  type PrivateServerOptions,
  startFailure,
  waitUntilReady,
} from './private-server.js';
import { TetheredProcess } from './tethered-process.js';

const USER = 'quillgate';
const POSTMASTER_PORT_LINE = 3;
const WRONG_PASSWORD = '28P01';

export class PrivatePostgres implements PrivateServer {
  readonly url: string;
  private readonly account = postgresAccount();
  private readonly home: string;
  /**
   * The path by which Postgres reaches `home`. Its account may lack access to the parent folders,
   * such as /root, so it inherits `home` as open file descriptor 3 and uses that.
   */
  private readonly homeForPostgres: string;
  private readonly log: string;
  private server?: TetheredProcess;

  constructor(private readonly options: PrivateServerOptions) {
    this.url = `postgresql://${USER}:${options.password}@${LOOPBACK}:${options.port}/postgres?sslmode=disable`;
    this.home = join(options.folder, 'postgres');
    this.homeForPostgres = this.account ? '/proc/self/fd/3' : this.home;
    this.log = join(options.folder, 'postgres.log');
  }

  get exited(): Promise<unknown> | undefined {
    return this.server?.exited;
  }

  async start(): Promise<void> {
    const data = join(this.home, 'data');
    if (!existsSync(data)) await this.initialize();
    await new PidFile(join(data, 'postmaster.pid'), POSTMASTER_PORT_LINE).stopOrphan();

    const release = (await readFile(join(data, 'PG_VERSION'), 'utf8')).trim();
    this.server = this.run(findPostgresProgram('postgres', release), [
      ...['-D', join(this.homeForPostgres, 'data')],
      `--listen_addresses=${LOOPBACK}`,
      `--port=${this.options.port}`,
      // A Unix socket's path is limited to 107 bytes, which a data folder's path can easily exceed.
      '--unix_socket_directories=',
      '--max_connections=200',
      // A statement that failed may hold a customer's text.
      '--log_min_error_statement=panic',
      '--log_error_verbosity=terse',
    ]);
    await waitUntilReady(this.server, {
      name: 'Postgres',
      log: this.log,
      isReady: () => this.acceptsConnections(),
    });
  }

  /** A fast shutdown: ends the sessions, then writes a checkpoint. */
  async stop(): Promise<void> {
    await this.server?.end('SIGINT');
  }

  /** An immediate shutdown: nothing more is written, and the next start recovers from the log. */
  async crash(): Promise<void> {
    await this.server?.end('SIGQUIT');
  }

  /**
   * Builds the data folder under a temporary name, so that an incomplete one is never used. The name
   * is this process's own: the `initdb` of a start that was killed may still be deleting its folder.
   */
  private async initialize(): Promise<void> {
    const initdb = findPostgresProgram('initdb');
    const passwordFile = join(this.home, 'password');
    const draft = `new-${process.pid}`;
    await mkdir(this.home, { recursive: true, mode: 0o700 });
    for (const name of await readdir(this.home)) {
      if (!name.startsWith('new')) continue;
      await rm(join(this.home, name), { recursive: true, force: true, maxRetries: 5 });
    }
    await writeFile(passwordFile, this.options.password, { mode: 0o600 });
    if (this.account) {
      const { uid, gid } = this.account;
      await Promise.all([chown(this.home, uid, gid), chown(passwordFile, uid, gid)]);
    }

    const code = await this.run(initdb, [
      `--pgdata=${join(this.homeForPostgres, draft)}`,
      `--username=${USER}`,
      `--pwfile=${join(this.homeForPostgres, 'password')}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--locale=C',
    ]).exited;
    await rm(passwordFile);
    if (code !== 0) throw await startFailure('Postgres', this.log);
    await rename(join(this.home, draft), join(this.home, 'data'));
  }

  private run(program: string, args: string[]): TetheredProcess {
    const log = openSync(this.log, 'a', 0o600);
    const home = openSync(this.home, 'r');
    try {
      return new TetheredProcess(program, args, {
        ...this.account,
        cwd: '/',
        // Our secrets stay out of another account's process, and PG* variables out of this server.
        env: { PATH: process.env.PATH, LC_ALL: 'C', TZ: 'UTC' },
        stdio: ['ignore', log, log, home],
        orphanSignal: 'QUIT',
      });
    } finally {
      closeSync(log);
      closeSync(home);
    }
  }

  private async acceptsConnections(): Promise<boolean> {
    const client = new pg.Client({ connectionString: this.url });
    try {
      await client.connect();
      return true;
    } catch (error) {
      if (error instanceof pg.DatabaseError && error.code === WRONG_PASSWORD) await this.stop();
      return false;
    } finally {
      await client.end();
    }
  }
}
