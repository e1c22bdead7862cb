import { z } from 'zod';
import { Priority, SignatureStatus } from '#database';
import { FORMAT_NAMES } from '#formats';
import { DIGEST_NAMES } from '#pki';
import { LEVELS, type Signature } from '#signatures';
import { component, ErrorReportSchema } from '../openapi/answers.js';

export const SignatureSchema = component<Signature>(
  'Signature',
  z.object({
    id: z.string(),
    kind: z
      .enum(['signature', 'extension'])
      .describe('An extension raises the signatures that its document has, and adds none.'),
    status: z.enum(SignatureStatus),
    format: z.enum(FORMAT_NAMES),
    level: z.enum(LEVELS),
    priority: z.enum(Priority),
    credentialId: z.string().describe('Empty for an extension.'),
    certificate: z
      .object({ subject: z.string(), notAfter: z.date(), sha256: z.string() })
      .nullable()
      .describe(
        'The one that signed, whatever the credential holds later. Set with `DONE`, except for an extension.',
      ),
    apiKeyId: z.string(),
    batchId: z.string().nullable(),
    metadata: z.record(z.string(), z.string()),
    document: z.object({
      name: z.string().nullable(),
      reference: z.string().nullable(),
      size: z.int().nullable(),
      sha256: z.string().nullable().describe('`null` if only a SHA-384 or SHA-512 hash was sent.'),
      hash: z.string().optional().describe('That hash, in hex.'),
      hashAlgorithm: z.enum(DIGEST_NAMES).optional(),
    }),
    createdAt: z.date(),
    startedAt: z.date().nullable().describe('When it was first given a slot.'),
    completedAt: z.date().nullable(),
    expiresAt: z.date(),
    estimatedWaitSeconds: z.int().nullable(),
    result: z
      .object({
        url: z.string(),
        contentType: z.string(),
        size: z.int(),
        sha256: z.string(),
        content: z.string().optional().describe('Base64.'),
      })
      .nullable(),
    error: ErrorReportSchema.nullable(),
    erasedAt: z.date().optional().describe('Present once its content is erased.'),
    lastFailure: z
      .string()
      .optional()
      .describe('Why its timestamp or validation data is still missing. Only from its own GET.'),
    retryId: z.string().optional().describe('Present once it was retried: the new signature.'),
  }),
);
