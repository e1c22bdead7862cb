import { Body, Controller, Delete, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { z } from 'zod';
import { type Caller, type NewWorkspace, type Workspace, Workspaces } from '#accounts';
import { type Page, type Precondition } from '#database';
import { IssuedApiKeySchema } from '../api-keys/api-key.schemas.js';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { IfMatch } from '../http/if-match.js';
import { PageQuery } from '../input/page.query.js';
import { component, pageOf } from '../openapi/answers.js';
import { NewWorkspaceInput, WorkspaceChangesInput, WorkspaceInput } from './workspace.inputs.js';

const fields = { id: z.string(), name: z.string(), createdAt: z.date() };
const WorkspaceSchema = component<Workspace>('Workspace', z.object(fields));
const NewWorkspaceSchema = component<NewWorkspace>(
  'NewWorkspace',
  z.object({ ...fields, apiKey: IssuedApiKeySchema }),
);
const answers = { 200: WorkspaceSchema };

@Controller('v1/workspaces')
export class WorkspacesController {
  constructor(private readonly workspaces: Workspaces) {}

  @Post()
  @Endpoint('Create a workspace, with an integration key', {
    access: 'admin',
    class: 'write',
    answers: { 201: NewWorkspaceSchema },
  })
  create(@TheCaller() caller: Caller, @Body() { name }: NewWorkspaceInput): Promise<NewWorkspace> {
    return this.workspaces.create(caller, name);
  }

  @Get()
  @Endpoint('List workspaces', {
    description: 'An integration key sees its own alone.',
    access: 'key',
    class: 'read',
    answers: { 200: pageOf(WorkspaceSchema) },
  })
  list(@TheCaller() caller: Caller, @Query() page: PageQuery): Promise<Page<Workspace>> {
    return this.workspaces.list(caller, page);
  }

  @Get(':id')
  @Endpoint('Get a workspace', { access: 'key', class: 'read', answers })
  get(@TheCaller() caller: Caller, @Param('id') id: string): Promise<Workspace> {
    return this.workspaces.get(caller, id);
  }

  @Put(':id')
  @Endpoint('Replace a workspace', { access: 'admin', class: 'write', answers })
  replace(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Body() workspace: WorkspaceInput,
    @IfMatch() precondition: Precondition,
  ): Promise<Workspace> {
    return this.workspaces.change(caller, id, workspace, precondition);
  }

  @Patch(':id')
  @Endpoint('Change a workspace', { access: 'admin', class: 'write', answers })
  change(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Body() changes: WorkspaceChangesInput,
    @IfMatch() precondition: Precondition,
  ): Promise<Workspace> {
    return this.workspaces.change(caller, id, changes, precondition);
  }

  @Delete(':id')
  @Endpoint('Erase a workspace', {
    description: 'Its keys end at once, and a worker erases its data. The last one is a 409.',
    access: 'admin',
    class: 'write',
    answers: { 204: null },
  })
  delete(@TheCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.workspaces.delete(caller, id);
  }
}
