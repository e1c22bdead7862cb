import { z } from 'zod';
import {
  ACTOR_TYPES,
  type AuditEvent,
  type AuditHead,
  type AuditKey,
  type RecordedActor,
} from '#accounts';
import { component } from '../openapi/answers.js';

export const AuditActorSchema = component<RecordedActor>(
  'AuditActor',
  z.object({ type: z.enum(ACTOR_TYPES), id: z.string().nullable(), name: z.string() }),
);

export const AuditEventSchema = component<Omit<AuditEvent, 'action'> & { action: string }>(
  'AuditEvent',
  z.object({
    id: z.string(),
    workspaceId: z.string().nullable().describe('`null` for the organization as a whole.'),
    workspaceName: z.string().nullable().describe('Its name at the time.'),
    actor: AuditActorSchema,
    action: z.string(),
    targetId: z.string(),
    changes: z.record(z.string(), z.unknown()).describe('The new values, without secrets.'),
    description: z.string().describe('An English sentence for people. Its wording may change.'),
    createdAt: z.date(),
  }),
);

const keyFields = {
  algorithm: z.enum(['Ed25519']),
  publicKey: z.string().describe('PEM.'),
  fingerprint: z.string().describe("The hex SHA-256 of the public key's DER."),
};

export const AuditKeySchema = component<AuditKey>('AuditKey', z.object(keyFields));

export const AuditHeadSchema = component<AuditHead>(
  'AuditHead',
  z.object({
    organizationId: z.string(),
    count: z.int().describe('How many lines of the export it covers.'),
    hash: z.string().describe('The hash of the last of them.'),
    signedAt: z.string().meta({ format: 'date-time' }),
    ...keyFields,
    signature: z
      .string()
      .describe(
        'Base64. It signs five lines, each with a line feed: `quillgate audit head`, `organizationId`, `count`, `hash` and `signedAt`.',
      ),
  }),
);
