import { z } from 'zod';
import type { ApiKey, IssuedApiKey } from '#accounts';
import { KeyRole, Priority } from '#database';
import { component, pageOf } from '../openapi/answers.js';

const fields = {
  id: z.string(),
  workspaceId: z.string(),
  name: z.string(),
  role: z.enum(KeyRole),
  priority: z.enum(Priority),
  asyncDefault: z.boolean(),
  expiresSecondsDefault: z.int().nullable(),
  secretHint: z.string().describe("The secret's last four characters."),
  oldSecretExpiresAt: z.date().nullable().describe('Until then a replaced secret still works.'),
  createdAt: z.date(),
};

export const ApiKeySchema = component<ApiKey>('ApiKey', z.object(fields));
export const ApiKeyPageSchema = pageOf(ApiKeySchema);
export const IssuedApiKeySchema = component<IssuedApiKey>(
  'IssuedApiKey',
  z.object({ ...fields, secret: z.string().describe('Shown once.') }),
);
