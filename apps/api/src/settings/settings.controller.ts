import { Body, Controller, Get, Patch, Put } from '@nestjs/common';
import { z } from 'zod';
import { type AllSettings, type Caller, seesSecrets, SettingsEditor } from '#accounts';
import type { Precondition } from '#database';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { IfMatch } from '../http/if-match.js';
import { component } from '../openapi/answers.js';
import { SettingsChangesInput, SettingsInput } from './settings.inputs.js';

const SettingsSchema = component<AllSettings>(
  'Settings',
  z.object({
    defaultCredentialId: z.string().nullable(),
    defaultTemplateId: z.string().nullable(),
    retentionDays: z.int(),
    retentionEffectiveAt: z
      .date()
      .nullable()
      .describe(
        'When a shortened retention starts to erase. Raising it again before then undoes it.',
      ),
    signingRequestRetentionDays: z.int().nullable(),
    signingRequestRetentionEffectiveAt: z.date().nullable(),
    branding: z.object({
      name: z.string().nullable(),
      logo: z.string().nullable().describe('A `data:` URL of the scaled image.'),
      color: z.string().nullable(),
      replyTo: z.string().nullable(),
      consentText: z.string().nullable(),
    }),
    embedOrigins: z.array(z.string()),
    trustedRoots: z.array(z.string()).describe('PEM, one certificate each.'),
    trustedLists: z.array(z.string()).describe('Names from `GET /v1/trusted-lists`.'),
    callbackSecret: z.string(),
  }),
);
const answers = { 200: SettingsSchema };

@Controller('v1/settings')
export class SettingsController {
  constructor(private readonly editor: SettingsEditor) {}

  @Get()
  @Endpoint("Get the workspace's settings", { access: 'key', class: 'read', answers })
  async get(@TheCaller() caller: Caller): Promise<Partial<AllSettings>> {
    const settings = await this.editor.read(caller.workspace.id);
    return seesSecrets(caller) ? settings : { ...settings, callbackSecret: undefined };
  }

  @Put()
  @Endpoint("Replace the workspace's settings", {
    description:
      'A default credential or template that is left out is unset. The other settings stay.',
    access: 'admin',
    class: 'write',
    upload: 'picture',
    answers,
  })
  replace(
    @TheCaller() caller: Caller,
    @Body()
    {
      retentionEffectiveAt: _ignored,
      signingRequestRetentionEffectiveAt: _too,
      ...settings
    }: SettingsInput,
    @IfMatch() precondition: Precondition,
  ): Promise<AllSettings> {
    return this.editor.replace(caller, settings, precondition);
  }

  @Patch()
  @Endpoint("Change the workspace's settings", {
    access: 'admin',
    class: 'write',
    upload: 'picture',
    answers,
  })
  change(
    @TheCaller() caller: Caller,
    @Body()
    {
      retentionEffectiveAt: _ignored,
      signingRequestRetentionEffectiveAt: _too,
      ...changes
    }: SettingsChangesInput,
    @IfMatch() precondition: Precondition,
  ): Promise<AllSettings> {
    return this.editor.change(caller, changes, precondition);
  }
}
