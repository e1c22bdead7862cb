import { Controller, Get } from '@nestjs/common';
import { z } from 'zod';
import { type Caller, deliveryDefaultsOf, isAdmin, type KeyActor } from '#accounts';
import { KeyRole, Priority, Tier } from '#database';
import { StorageUse } from '#documents';
import { SignatureUsage } from '#signatures';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { component } from '../openapi/answers.js';

type Me = Pick<Caller, 'organization' | 'workspace'> & {
  apiKey: Omit<KeyActor, 'type'>;
  limits: Record<string, number>;
  storageBytes: number;
  signaturesThisMonth: number;
};

const MeSchema = component<Me>(
  'Me',
  z.object({
    organization: z.object({ id: z.string(), name: z.string(), tier: z.enum(Tier) }),
    workspace: z.object({ id: z.string(), name: z.string() }),
    apiKey: z.object({
      id: z.string(),
      name: z.string(),
      role: z.enum(KeyRole),
      priority: z.enum(Priority),
      asyncDefault: z.boolean(),
      expiresSecondsDefault: z.int().nullable(),
    }),
    limits: z.record(z.string(), z.int()),
    storageBytes: z.int().describe('What counts against the limit `storage-bytes` now.'),
    signaturesThisMonth: z.int().describe('What counts against the limit `signatures-month` now.'),
  }),
);

@Controller('v1/me')
export class MeController {
  constructor(
    private readonly storage: StorageUse,
    private readonly usage: SignatureUsage,
  ) {}

  @Get()
  @Endpoint('Who this key is, and its limits', {
    access: 'key',
    class: 'read',
    answers: { 200: MeSchema },
  })
  async get(@TheCaller() { organization, workspace, actor, limits }: Caller): Promise<Me> {
    const storageBytes = await this.storage.bytesOf(organization.id);
    const signaturesThisMonth = await this.usage.thisMonth(organization.id);
    return {
      organization,
      workspace,
      apiKey: describe(actor),
      limits,
      storageBytes,
      signaturesThisMonth,
    };
  }
}

/** The answer has only `apiKey` to say who calls, so a member is described in a key's terms. */
function describe(actor: Caller['actor']): Me['apiKey'] {
  const { priority, asyncDefault, expiresSecondsDefault } = deliveryDefaultsOf(actor);
  const role = isAdmin(actor) ? 'admin' : 'integration';
  return { id: actor.id, name: actor.name, role, priority, asyncDefault, expiresSecondsDefault };
}
