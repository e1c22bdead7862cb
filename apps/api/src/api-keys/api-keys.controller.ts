import { Body, Controller, Post } from '@nestjs/common';
import { z } from 'zod';
import { type ApiKey, ApiKeys, type Caller, type NewApiKey } from '#accounts';
import { KeyRole, Priority } from '#platform';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { Choice, Flag, Integer, Text } from '../input/fields.js';
import { component } from '../openapi/answers.js';

const optional = true;

const IssuedApiKeySchema = component<ApiKey & { secret: string }>(
  'IssuedApiKey',
  z.object({
    id: z.string(),
    workspaceId: z.string(),
    name: z.string(),
    role: z.enum(KeyRole),
    priority: z.enum(Priority),
    asyncDefault: z.boolean(),
    expiresSecondsDefault: z.int().nullable(),
    createdAt: z.date(),
    secret: z.string().describe('Shown once.'),
  }),
);

class NewApiKeyInput implements NewApiKey {
  @Text({ max: 200 })
  name!: string;

  @Choice(Object.values(KeyRole), { optional, description: 'Default: `integration`.' })
  role?: KeyRole;

  @Choice(Object.values(Priority), { optional, description: 'Default: `interactive`.' })
  priority?: Priority;

  @Flag({ optional, description: 'Its POSTs get their 202 at once.' })
  asyncDefault?: boolean;

  @Integer(60, 86_400, { optional, description: 'How long its signatures may wait to start.' })
  expiresSecondsDefault?: number;
}

@Controller('v1/api-keys')
export class ApiKeysController {
  constructor(private readonly keys: ApiKeys) {}

  @Post()
  @Endpoint('Create an API key', {
    access: 'admin',
    class: 'write',
    answers: { 201: IssuedApiKeySchema },
  })
  create(@TheCaller() caller: Caller, @Body() key: NewApiKeyInput): Promise<ApiKey> {
    return this.keys.create(caller, key);
  }
}
