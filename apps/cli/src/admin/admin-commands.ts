import { readFileSync } from 'node:fs';
import { type Command, InvalidArgumentError } from 'commander';
import { CommandError } from '../command-error.js';
import { connectionOf } from '../connection.js';
import { addDatabaseCommands } from './database-commands.js';
import { OperatorApi } from './operator-api.js';
import { addTrustedListCommands } from './trusted-lists/trusted-list-commands.js';

type Limits = Record<string, number | null>;
type Options = Record<string, unknown> & { limit?: Limits };
type Action = (api: OperatorApi, args: string[], options: Options) => Promise<unknown>;

const LIMIT = [
  '--limit <name=value>',
  'override a limit, or restore it with "null"; repeatable',
  addLimit,
] as const;
const TIER = ['--tier <tier>', 'free, starter, team or platform'] as const;

/** Turns a command's arguments into the path of an organization's collection, or of one item. */
function pathsOf(collection: string): (args: string[]) => string[] {
  return ([organization, ...item]) => ['organizations', organization!, collection, ...item];
}

/** Each operator endpoint as a command that prints its answer as JSON. */
export function addAdminCommands(program: Command): void {
  const admin = program
    .command('admin')
    .description('manage organizations, keys and signers with QGW_ADMIN_TOKEN; rekey and restore')
    .option('--url <url>', "the API's address (default: QGW_URL, or http://127.0.0.1:8080)");

  const add = (group: Command, usage: string, description: string, action: Action): Command =>
    group
      .command(usage)
      .description(description)
      .action(async function (this: Command) {
        const connection = await connectionOf(
          process.env,
          'adminToken',
          admin.opts<{ url?: string }>().url,
        );
        const answer = await action(new OperatorApi(connection), this.args, this.opts());
        if (answer !== undefined) console.log(JSON.stringify(answer, null, 2));
      });

  const organizations = admin.command('organizations').description('the tenants');
  const change = (api: OperatorApi, args: string[], changes: object): Promise<unknown> =>
    api.call('PATCH', ['organizations', ...args], changes);
  add(
    organizations,
    'create <name>',
    'create one, with a workspace and an admin key',
    (api, [name], { limit, ...options }) =>
      api.call('POST', ['organizations'], { name, ...options, limits: limit }),
  )
    .requiredOption(...TIER)
    .option(...LIMIT)
    .option('--owner-email <email>', 'invite its owner to the dashboard');
  add(
    organizations,
    'owner-link <id> <email>',
    'invite an owner to the dashboard, or let one set a new password',
    (api, [id, email]) => api.call('POST', ['organizations', id!, 'owner-links'], { email }),
  );
  add(
    organizations,
    'reset-second-factor <id> <email>',
    'remove the second factor of an owner who has lost it',
    (api, [id, email]) =>
      api.call('POST', ['organizations', id!, 'second-factor-resets'], { email }),
  );
  add(organizations, 'list', 'list them', (api) => api.list(['organizations']));
  add(organizations, 'get <id>', 'show one', (api, args) =>
    api.call('GET', ['organizations', ...args]),
  );
  add(
    organizations,
    'update <id>',
    'change its name, tier, limits or demand for a second factor',
    (api, args, { limit, ...options }) => change(api, args, { ...options, limits: limit }),
  )
    .option('--name <name>', 'its new name')
    .option('--require-second-factor', 'demand a second factor of its members')
    .option('--no-require-second-factor', 'end that demand')
    .option(...TIER)
    .option(...LIMIT);
  add(
    organizations,
    'suspend <id>',
    'refuse its calls, and start none of its signatures',
    (api, args) => change(api, args, { suspended: true }),
  );
  add(organizations, 'resume <id>', 'end its suspension', (api, args) =>
    change(api, args, { suspended: false }),
  );
  add(
    organizations,
    'delete <id>',
    'erase it, with all that it has stored',
    (api, args, { yes }) => {
      if (!yes) throw new CommandError('This cannot be undone. Add --yes to go on.');
      return api.call('DELETE', ['organizations', ...args]);
    },
  ).option('--yes', 'confirm');

  const keys = admin.command('keys').description("an organization's API keys");
  const keysOf = pathsOf('api-keys');
  add(keys, 'list <organization>', 'list them', (api, args) => api.list(keysOf(args)));
  add(keys, 'issue <organization>', 'issue one; its secret is shown once', (api, args, options) =>
    api.call('POST', keysOf(args), options),
  )
    .requiredOption('--name <name>', 'what it is for')
    .option('--role <role>', 'integration or admin')
    .option('--priority <priority>', 'interactive or bulk')
    .option('--workspace-id <id>', "default: the organization's first");
  add(keys, 'revoke <organization> <key>', 'end one', (api, args, { cancelWaiting }) =>
    api.call('DELETE', keysOf(args), undefined, cancelWaiting ? '?cancelWaiting=true' : ''),
  ).option('--cancel-waiting', 'also cancel its signatures that have not started');

  const credentials = admin
    .command('credentials')
    .description("an organization's keys in an HSM or a key service");
  const credentialsOf = pathsOf('credentials');
  add(credentials, 'list <organization>', 'list them', (api, args) =>
    api.list(credentialsOf(args)),
  );
  withTokenKey(
    add(credentials, 'attach <organization>', 'let it sign with a key', (api, args, options) =>
      api.call('POST', credentialsOf(args), options),
    ),
  ).option('--workspace-id <id>', "default: the organization's first");
  withTokenKey(
    add(
      credentials,
      'renew <organization> <credential>',
      'renew one in place',
      (api, args, options) => api.call('PUT', credentialsOf(args), options),
    ),
  );

  const signers = admin.command('signers').description('where keys are kept');
  add(signers, 'list', 'show their load and health', (api) => api.list(['signers']));
  add(signers, 'pause <name>', 'start nothing on it; requests are still accepted', (api, args) =>
    api.call('POST', ['signers', ...args, 'pause']),
  );
  add(signers, 'resume <name>', 'end its pause', (api, args) =>
    api.call('POST', ['signers', ...args, 'resume']),
  );
  withKeyName(
    add(
      signers,
      'csr <name>',
      'print a certificate request for a key',
      async (api, args, options) => {
        const answer = await api.call('POST', ['signers', ...args, 'csr'], options);
        process.stdout.write((answer as { csr: string }).csr);
      },
    ),
  ).requiredOption('--subject <name>', 'like "CN=Example Seal, O=Example Ltd, C=DE"');

  add(admin, 'usage', "show every organization's usage, for billing", async (api, _, options) => {
    const { csv, ...period } = options;
    const query = `?${String(new URLSearchParams(period as Record<string, string>))}`;
    if (!csv) return api.call('GET', ['usage'], undefined, query);
    process.stdout.write(await api.csv(['usage'], query));
  })
    .option('--from <day>', 'the first UTC day, like 2027-01-01 (default: the first of the month)')
    .option('--to <day>', 'the last UTC day (default: today)')
    .option('--csv', 'print CSV');

  addTrustedListCommands(admin);
  addDatabaseCommands(admin);
}

function withKeyName(command: Command): Command {
  return command
    .option('--key-id <id>', "the key's name in its service, or its hexadecimal id in an HSM")
    .option('--key-label <label>', "the key's label in an HSM");
}

function withTokenKey(command: Command): Command {
  return withKeyName(command)
    .requiredOption('--signer <name>', 'a pkcs11 signer or a key service')
    .option(
      '--certificates <file>',
      'its chain as PEM, DER or .p7b (an HSM may hold it)',
      readBase64,
    );
}

function readBase64(path: string): string {
  try {
    return readFileSync(path, 'base64');
  } catch (error) {
    throw new InvalidArgumentError(`It cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
}

function addLimit(text: string, limits: Limits | undefined): Limits {
  const [, name, value] = /^([\w-]+)=(\d+|null)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it like sign-key=600 or sign-key=null.');
  return { ...limits, [name]: value === 'null' ? null : Number(value) };
}
