import { Body, Controller, Get, Patch, Put } from '@nestjs/common';
import { z } from 'zod';
import {
  type Caller,
  type CurrentSettings,
  seesSecrets,
  SettingsEditor,
  WorkspaceSettings,
} from '#accounts';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { component } from '../openapi/answers.js';
import { SettingsChangesInput, SettingsInput } from './settings.inputs.js';

const SettingsSchema = component<CurrentSettings>(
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
    trustedRoots: z.array(z.string()).describe('PEM, one certificate each.'),
    callbackSecret: z.string(),
  }),
);
const answers = { 200: SettingsSchema };

@Controller('v1/settings')
export class SettingsController {
  constructor(
    private readonly settings: WorkspaceSettings,
    private readonly editor: SettingsEditor,
  ) {}

  @Get()
  @Endpoint("Get the workspace's settings", { access: 'key', class: 'read', answers })
  async get(@TheCaller() caller: Caller): Promise<Partial<CurrentSettings>> {
    const settings = await this.settings.of(caller.workspace.id);
    return seesSecrets(caller) ? settings : { ...settings, callbackSecret: undefined };
  }

  @Put()
  @Endpoint("Replace the workspace's settings", {
    description:
      'A default credential or template that is left out is unset. The other settings stay.',
    access: 'admin',
    class: 'write',
    answers,
  })
  replace(
    @TheCaller() caller: Caller,
    @Body() { retentionEffectiveAt: _ignored, ...settings }: SettingsInput,
  ): Promise<CurrentSettings> {
    return this.editor.replace(caller, settings);
  }

  @Patch()
  @Endpoint("Change the workspace's settings", { access: 'admin', class: 'write', answers })
  change(
    @TheCaller() caller: Caller,
    @Body() { retentionEffectiveAt: _ignored, ...changes }: SettingsChangesInput,
  ): Promise<CurrentSettings> {
    return this.editor.change(caller, changes);
  }
}
