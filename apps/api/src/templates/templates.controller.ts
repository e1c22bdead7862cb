import { Body, Controller, Delete, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { z } from 'zod';
import type { Caller } from '#accounts';
import { type Page, type Precondition } from '#database';
import { type Template, Templates } from '#signatures';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { IfMatch } from '../http/if-match.js';
import { PageQuery } from '../input/page.query.js';
import { component, pageOf } from '../openapi/answers.js';
import { NewTemplate, TemplateChanges, WholeTemplate } from './template.inputs.js';

const TemplateSchema = component(
  'Template',
  z
    .looseObject({ id: z.string(), name: z.string(), createdAt: z.date() })
    .describe('With the options that it sets, as in NewTemplate.'),
);

@Controller('v1/templates')
export class TemplatesController {
  constructor(private readonly templates: Templates) {}

  @Post()
  @Endpoint('Create a template', {
    access: 'key',
    class: 'write',
    upload: 'picture',
    answers: { 201: TemplateSchema },
  })
  create(@TheCaller() caller: Caller, @Body() template: NewTemplate): Promise<Template> {
    return this.templates.create(caller, template);
  }

  @Get()
  @Endpoint('List templates', {
    description: '`appearance.imageOmitted` stands for an image. Get the template to change it.',
    access: 'key',
    class: 'read',
    answers: { 200: pageOf(TemplateSchema) },
  })
  list(@TheCaller() caller: Caller, @Query() page: PageQuery): Promise<Page<Template>> {
    return this.templates.list(caller, page);
  }

  @Get(':id')
  @Endpoint('Get a template', { access: 'key', class: 'read', answers: { 200: TemplateSchema } })
  get(@TheCaller() caller: Caller, @Param('id') id: string): Promise<Template> {
    return this.templates.get(caller, id);
  }

  @Put(':id')
  @Endpoint('Replace a template', {
    access: 'key',
    class: 'write',
    upload: 'picture',
    answers: { 200: TemplateSchema },
  })
  replace(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Body() { id: _id, createdAt: _createdAt, ...template }: WholeTemplate,
    @IfMatch() precondition: Precondition,
  ): Promise<Template> {
    return this.templates.change(caller, id, template, 'replace', precondition);
  }

  @Patch(':id')
  @Endpoint('Change a template', {
    description: '`null` drops an option.',
    access: 'key',
    class: 'write',
    upload: 'picture',
    answers: { 200: TemplateSchema },
  })
  change(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Body() changes: TemplateChanges,
    @IfMatch() precondition: Precondition,
  ): Promise<Template> {
    return this.templates.change(caller, id, changes, 'merge', precondition);
  }

  @Delete(':id')
  @Endpoint('Delete a template', { access: 'key', class: 'write', answers: { 204: null } })
  remove(@TheCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.templates.remove(caller, id);
  }
}
