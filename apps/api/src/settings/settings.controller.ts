import { Body, Controller, Get, Patch, Put } from '@nestjs/common';
import { z } from 'zod';
import { type Caller, type Settings, SettingsEditor, WorkspaceSettings } from '#accounts';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { component } from '../openapi/answers.js';
import { SettingsChangesInput, SettingsInput } from './settings.inputs.js';

const SettingsSchema = component<Settings>(
  'Settings',
  z.object({
    defaultCredentialId: z.string().nullable(),
    defaultTemplateId: z.string().nullable(),
    retentionDays: z.int(),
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
  async get(@TheCaller() { workspace, member }: Caller): Promise<Partial<Settings>> {
    const settings = await this.settings.of(workspace.id);
    return member?.role === 'member' ? { ...settings, callbackSecret: undefined } : settings;
  }

  @Put()
  @Endpoint("Replace the workspace's settings", {
    description: 'What is left out returns to its default, but `callbackSecret` stays.',
    access: 'admin',
    class: 'write',
    answers,
  })
  replace(@TheCaller() caller: Caller, @Body() settings: SettingsInput): Promise<Settings> {
    return this.editor.replace(caller, settings);
  }

  @Patch()
  @Endpoint("Change the workspace's settings", { access: 'admin', class: 'write', answers })
  change(@TheCaller() caller: Caller, @Body() changes: SettingsChangesInput): Promise<Settings> {
    return this.editor.change(caller, changes);
  }
}
