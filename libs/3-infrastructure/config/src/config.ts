import { resolve } from 'node:path';
import type { z } from 'zod';
import { StartupError } from '#errors';
import type { AddressRange } from './address-range.js';
import type { BucketConfig } from './bucket-url.js';
import { type MailConfig, mailConfigOf } from './mail-settings.js';
import { type ProxyConfig, withProxySpellings } from './proxy-settings.js';
import { SETTINGS } from './settings.js';
import { type AuthorityConfig, timestampAuthorities } from './timestamp-authorities.js';
import {
  readCertificates,
  readEachCertificate,
  readTlsIdentity,
  type TlsIdentity,
} from './tls-files.js';
import type { TrustedListConfig } from './trusted-lists.js';

export type Role = 'api' | 'worker';

/** What every entry of QGW_SIGNERS has. Its other fields are known only to its kind's provider. */
export interface SignerEntry {
  name: string;
  kind: string;
  capacity: number;
}

export interface SignerConfig extends SignerEntry {
  bulkSlots: number;
}

export interface ConfigOptions {
  /** The schema of QGW_SIGNERS. It is passed in, since the kinds of signer are in a higher tier. */
  signerList: z.ZodType<SignerEntry[]>;
  sandbox?: boolean;
}

export const DEFAULT_PORTS = { api: 8080, worker: 8081 };

/** The validated settings. A class, so that it can be injected. */
export abstract class Config {
  abstract readonly role: Role;
  /** How many processes run this role and share its port. */
  abstract readonly processes: number;
  abstract readonly databaseUrl: string;
  abstract readonly redisUrl: string;
  /** In PEM. */
  abstract readonly redisCa: string | undefined;
  /** The current key first. */
  abstract readonly masterKeys: [Buffer, ...Buffer[]];
  abstract readonly adminToken: string | undefined;
  abstract readonly host: string;
  abstract readonly port: number;
  abstract readonly tls: TlsIdentity | undefined;
  /** An origin, with no slash at its end. */
  abstract readonly publicUrl: string | undefined;
  abstract readonly mail: MailConfig | undefined;
  abstract readonly trustProxy: AddressRange[];
  abstract readonly signers: SignerConfig[];
  abstract readonly outboundAllow: AddressRange[];
  abstract readonly offline: boolean;
  abstract readonly bucket: BucketConfig | undefined;
  abstract readonly contentFolder: string | undefined;
  abstract readonly timestampAuthorities: AuthorityConfig[];
  /** In PEM. */
  abstract readonly extraRoots: string[];
  abstract readonly trustedLists: TrustedListConfig[];
  /** Whether this is `quillgate dev`. No setting turns it on. */
  abstract readonly sandbox: boolean;
  abstract readonly logLevel: string;
  abstract readonly metricsToken: string | undefined;
  abstract readonly exportsTraces: boolean;
}

export function loadConfig(
  env: NodeJS.ProcessEnv,
  role: Role,
  { signerList, sandbox = false }: ConfigOptions,
): Config {
  const QGW_SIGNERS = SETTINGS.shape.QGW_SIGNERS.pipe(signerList);
  const settings = parse(SETTINGS.extend({ QGW_SIGNERS }), env);
  return {
    role,
    processes: sandbox
      ? 1
      : settings[role === 'api' ? 'QGW_API_PROCESSES' : 'QGW_WORKER_PROCESSES'],
    databaseUrl: settings.DATABASE_URL,
    redisUrl: settings.REDIS_URL,
    redisCa: redisCaOf(settings),
    masterKeys: loadMasterKeys(env),
    adminToken: settings.QGW_ADMIN_TOKEN,
    host: settings.HOST,
    port: settings.PORT ?? DEFAULT_PORTS[role],
    tls: role === 'api' ? readTlsIdentity(settings.QGW_TLS_CERT, settings.QGW_TLS_KEY) : undefined,
    publicUrl: settings.QGW_PUBLIC_URL,
    mail: mailConfigOf(settings, sandbox),
    trustProxy: settings.QGW_TRUST_PROXY,
    signers: withBulkSlots(settings.QGW_SIGNERS, settings.QGW_BULK_SHARE),
    outboundAllow: settings.QGW_OUTBOUND_ALLOW,
    offline: settings.QGW_OFFLINE,
    bucket: settings.QGW_S3_URL,
    contentFolder: settings.QGW_CONTENT_DIR && resolve(settings.QGW_CONTENT_DIR),
    timestampAuthorities: timestampAuthorities(settings.QGW_TSA_URL, settings.QGW_TSAS),
    extraRoots: settings.QGW_EXTRA_ROOTS
      ? readEachCertificate('QGW_EXTRA_ROOTS', settings.QGW_EXTRA_ROOTS)
      : [],
    trustedLists: settings.QGW_TRUSTED_LISTS,
    sandbox,
    logLevel: settings.QGW_LOG_LEVEL,
    metricsToken: settings.QGW_METRICS_TOKEN,
    exportsTraces: Boolean(
      settings.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? settings.OTEL_EXPORTER_OTLP_ENDPOINT,
    ),
  };
}

export function loadDatabaseUrl(env: NodeJS.ProcessEnv): string {
  return parse(SETTINGS.pick({ DATABASE_URL: true }), env).DATABASE_URL;
}

function redisCaOf({ REDIS_URL, QGW_REDIS_CA }: z.output<typeof SETTINGS>): string | undefined {
  if (!QGW_REDIS_CA) return undefined;
  if (!REDIS_URL.startsWith('rediss')) {
    throw new StartupError('QGW_REDIS_CA: needs TLS, so REDIS_URL must start with rediss');
  }
  return readCertificates('QGW_REDIS_CA', QGW_REDIS_CA);
}

export function loadMasterKeys(env: NodeJS.ProcessEnv): Config['masterKeys'] {
  const keys = parse(SETTINGS.pick({ QGW_MASTER_KEY: true, QGW_MASTER_KEY_PREVIOUS: true }), env);
  const previous = keys.QGW_MASTER_KEY_PREVIOUS;
  return [keys.QGW_MASTER_KEY, ...(previous ? [previous] : [])];
}

export function loadOutboundConfig(
  env: NodeJS.ProcessEnv,
): Pick<Config, 'outboundAllow' | 'offline'> {
  const settings = parse(SETTINGS.pick({ QGW_OUTBOUND_ALLOW: true, QGW_OFFLINE: true }), env);
  return { outboundAllow: settings.QGW_OUTBOUND_ALLOW, offline: settings.QGW_OFFLINE };
}

export function loadProxyConfig(env: NodeJS.ProcessEnv): ProxyConfig {
  const settings = parse(
    SETTINGS.pick({
      HTTPS_PROXY: true,
      HTTP_PROXY: true,
      NO_PROXY: true,
      QGW_PROXY_RESOLVES: true,
    }),
    env,
  );
  return {
    https: settings.HTTPS_PROXY,
    http: settings.HTTP_PROXY,
    direct: settings.NO_PROXY.toLowerCase().match(/[^\s,]+/g) ?? [],
    resolvesNames: settings.QGW_PROXY_RESOLVES,
  };
}

function withBulkSlots(signers: SignerEntry[], bulkShare: number): SignerConfig[] {
  return signers.map((signer) => ({
    ...signer,
    // The epsilon keeps 100 * 0.29, which is 28.999… in binary, from rounding down to 28.
    bulkSlots: Math.max(1, Math.floor(signer.capacity * bulkShare + 1e-9)),
  }));
}

function parse<Schema extends z.ZodType>(schema: Schema, env: NodeJS.ProcessEnv): z.output<Schema> {
  const given = Object.entries(withProxySpellings(env)).filter(([, value]) => value);
  const parsed = schema.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`);
  throw new StartupError(faults.join('\n'));
}
