import { availableParallelism } from 'node:os';
import { z } from 'zod';
import { parseRange } from './address-range.js';
import { bucketUrl } from './bucket-url.js';
import { mailFrom, smtpUrl } from './mail-settings.js';
import { proxyUrl } from './proxy-settings.js';
import { parseSentinelUrl } from './sentinel-url.js';
import { trustedLists } from './trusted-lists.js';

const required = { error: 'is required' };

export const urlSetting = (protocol: RegExp, example: string): z.ZodURL =>
  z.url({
    protocol,
    error: (issue) => (issue.input === undefined ? 'is required' : `must be a URL like ${example}`),
  });

/**
 * Every TLS mode becomes `verify-full`. In libpq, and in `pg` from version 9, the others do not
 * check the server's name.
 */
const databaseUrl = urlSetting(
  /^postgres(ql)?$/,
  'postgres://user:password@host/database',
).transform((text) =>
  text.replace(/(?<=[?&]sslmode=)(allow|prefer|require|verify-ca)(?=&|$)/, 'verify-full'),
);

const redisUrl = z
  .string(required)
  .trim()
  .refine(
    (text) => (/^rediss?:\/\//.test(text) ? URL.canParse(text) : parseSentinelUrl(text)),
    'must be a URL like redis://host:6379 or ' +
      'redis+sentinel://:password@host1:26379,host2:26379/name?sentinelPassword=password',
  );

const masterKey = z
  .string(required)
  .trim()
  .regex(/^[A-Za-z0-9+/]{43}=?$/, 'must be 32 bytes in base64: try `openssl rand -base64 32`')
  .transform((text) => Buffer.from(text, 'base64'));

const json = z.string().transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue('must be JSON');
    return z.NEVER;
  }
});

const ranges = z.string().transform((text, context) => {
  const parsed = (text.match(/[^\s,]+/g) ?? []).map(parseRange);
  if (parsed.every((range) => range !== undefined)) return parsed;
  context.addIssue('must be CIDRs separated by commas, like 10.1.0.0/16,fd00::/8');
  return z.NEVER;
});

const timestampUrl = urlSetting(/^https?$/, 'https://tsa.example/timestamp');
const timestampAuthority = z.strictObject({
  url: timestampUrl,
  policy: z
    .string()
    .regex(/^[0-2](\.(0|[1-9]\d{0,8}))+$/, 'must be an object identifier like 0.4.0.2023.1.1')
    .optional(),
  cert: z.string().optional(),
  key: z.string().optional(),
  ca: z.string().optional(),
});

const port = 'must be a port number';
const processes = 'must be auto, or a whole number from 1 to 1024';
const processCount = z
  .string()
  .trim()
  .transform((text) => (text === 'auto' ? availableParallelism() : Number(text)))
  .pipe(z.int(processes).min(1, processes).max(1024, processes))
  .default(1);
const share = 'must be a number above 0, and at most 1';

/** The one definition of every setting. An empty variable counts as unset. */
export const SETTINGS = z.object({
  /** TLS with `?sslmode=verify-full`, and a private CA with `&sslrootcert=/path`. */
  DATABASE_URL: databaseUrl,
  /** `redis://` or `redis+sentinel://`; with TLS, `rediss://` or `rediss+sentinel://`. */
  REDIS_URL: redisUrl,
  /** A PEM file of the CAs to trust for Redis and its Sentinels, in place of the public ones. */
  QGW_REDIS_CA: z.string().optional(),
  /** Encrypts every stored secret and document. */
  QGW_MASTER_KEY: masterKey,
  /** The old master key, which is used only to decrypt during a key rotation. */
  QGW_MASTER_KEY_PREVIOUS: masterKey.optional(),
  /** The token for the admin API, which is off if this is unset. */
  QGW_ADMIN_TOKEN: z.string().trim().min(32, 'must be 32 characters or more').optional(),
  HOST: z.string().default('127.0.0.1'),
  /** 8080 for the API and 8081 for a worker, unless given. */
  PORT: z.coerce.number(port).int(port).min(0, port).max(65535, port).optional(),
  /** A PEM file of a certificate and its chain. With it the API speaks HTTPS; workers ignore it. */
  QGW_TLS_CERT: z.string().optional(),
  /** A PEM file of that certificate's key. */
  QGW_TLS_KEY: z.string().optional(),
  /** How many processes `quillgate worker` runs; `auto` is one for each core. */
  QGW_WORKER_PROCESSES: processCount,
  /** The same for `quillgate api`. */
  QGW_API_PROCESSES: processCount,
  /** A list. Each kind of signer has its own schema for its entries: see `loadConfig`. */
  QGW_SIGNERS: json.default([]),
  /** The share of a signer's capacity that bulk signatures may use. */
  QGW_BULK_SHARE: z.coerce.number(share).gt(0, share).max(1, share).default(0.25),
  /** An RFC 3161 authority. It may hold a user and password. */
  QGW_TSA_URL: timestampUrl.optional(),
  /** A list of authorities with their options. They are tried in order, after QGW_TSA_URL. */
  QGW_TSAS: json.pipe(z.array(timestampAuthority)).default([]),
  /** A PEM file of certificates that complete chains at LT and LTA. It grants no trust. */
  QGW_EXTRA_ROOTS: z.string().optional(),
  /** The trusted lists that workspaces may name, each with the certificates that may sign it. */
  QGW_TRUSTED_LISTS: json.pipe(trustedLists).default([]),
  /** An S3-compatible bucket for documents. Without it they stay in Postgres. */
  QGW_S3_URL: bucketUrl.optional(),
  /** A folder for documents, which every process shares. With a bucket too, new ones go there. */
  QGW_CONTENT_DIR: z.string().optional(),
  /** Private addresses that customers' URLs may reach. Plain HTTP is allowed to them too. */
  QGW_OUTBOUND_ALLOW: ranges.default([]),
  /** If true, customers' URLs cause no DNS query and no request to a public address. */
  QGW_OFFLINE: z.stringbool('must be true or false').default(false),
  /** The proxy for `https://` URLs. This and the next two may be written in lower case. */
  HTTPS_PROXY: proxyUrl('HTTPS_PROXY').optional(),
  /** The proxy for `http://` URLs, as those of OCSP, CRLs and many timestamp authorities. */
  HTTP_PROXY: proxyUrl('HTTP_PROXY').optional(),
  /** The hosts that are called directly, besides loopback. */
  NO_PROXY: z.string().default(''),
  /** If true, the proxy resolves customers' host names, and must refuse private addresses. */
  QGW_PROXY_RESOLVES: z.stringbool('must be true or false').default(false),
  /** Where people reach the service, for links and cookies. Default: the listening address. */
  QGW_PUBLIC_URL: urlSetting(/^https?$/, 'https://sign.example.com')
    .regex(/^https?:\/\/[^/?#@]+\/?$/i, 'must have no path, query or user')
    .transform((text) => new URL(text).origin)
    .optional(),
  /** The mail server. Without it no mail is sent, and `quillgate dev` keeps it in an inbox. */
  QGW_SMTP_URL: smtpUrl.optional(),
  /** A PEM file of the CAs to trust for the mail server, in place of the public ones. */
  QGW_SMTP_CA: z.string().optional(),
  /** The sender of every mail. */
  QGW_MAIL_FROM: mailFrom.optional(),
  /** The proxies whose `X-Forwarded-For` header is trusted. */
  QGW_TRUST_PROXY: ranges.default([]),
  /** The token for /metrics, which is off if this is unset. */
  QGW_METRICS_TOKEN: z.string().trim().min(32, 'must be 32 characters or more').optional(),
  /** Traces are exported if either of the next two is set. */
  OTEL_EXPORTER_OTLP_ENDPOINT: urlSetting(/^https?$/, 'http://collector:4318').optional(),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: urlSetting(
    /^https?$/,
    'http://collector:4318/v1/traces',
  ).optional(),
  QGW_LOG_LEVEL: z
    .enum(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'])
    .default('info'),
});
