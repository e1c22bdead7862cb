import { z } from 'zod';

export const MAX_TRUSTED_LISTS = 50;
export const TRUSTED_LIST_NAME = /^[A-Za-z0-9][\w.-]{0,63}$/;

export interface TrustedListConfig {
  name: string;
  /** Without it, the list can only be imported. */
  url?: string;
  /** SHA-256 fingerprints of certificates, in lower-case hexadecimal. */
  signers: string[];
}

const NOT_A_FINGERPRINT = "must be a certificate's SHA-256 fingerprint, in hexadecimal or base64";
const NO_SIGNERS = 'must list at least one fingerprint: see `quillgate admin trusted-lists`';

/** The Official Journal prints fingerprints with spaces and in base64, and OpenSSL with colons. */
const fingerprint = z
  .string(NOT_A_FINGERPRINT)
  .transform((text) => text.replace(/[\s:]/g, ''))
  .transform((text) =>
    /^[A-Za-z0-9+/]{43}=$/.test(text) ? Buffer.from(text, 'base64').toString('hex') : text,
  )
  .pipe(z.hash('sha256', { error: NOT_A_FINGERPRINT }).toLowerCase());

const entry = z.strictObject({
  name: z
    .string('is required')
    .regex(TRUSTED_LIST_NAME, 'must be 1 to 64 letters, digits, dots, hyphens or underscores'),
  url: z
    .url({ protocol: /^https?$/, error: 'must be a URL like https://example.org/list.xml' })
    .refine((text) => !/^[^/]*\/\/[^/?#]*@/.test(text), 'must not hold a user name or a password')
    .optional(),
  signers: z.array(fingerprint, NO_SIGNERS).min(1, NO_SIGNERS),
});

export const trustedLists = z
  .array(entry, 'must be a list like [{"name":"eu","url":"https://…","signers":["…"]}]')
  .max(MAX_TRUSTED_LISTS, `must have at most ${MAX_TRUSTED_LISTS} entries`)
  .refine(
    (entries) => new Set(entries.map(({ name }) => name)).size === entries.length,
    'must not repeat a name',
  );
