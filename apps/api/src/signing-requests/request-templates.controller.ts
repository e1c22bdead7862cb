import { Body, Controller, Delete, Get, Param, Patch, Post, Put, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { Caller } from '#accounts';
import { type Page, type Precondition } from '#database';
import { CORNERS, FIELD_TYPES } from '#pdf';
import { LEVELS } from '#signatures';
import {
  DELIVERIES,
  LANGUAGES,
  type RequestTemplate,
  RequestTemplates,
  ROLES,
  VERIFICATIONS,
} from '#signing-requests';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { IfMatch } from '../http/if-match.js';
import { asDownload, type FileBody } from '../http/send-file.js';
import { PageQuery } from '../input/page.query.js';
import { component, pageOf } from '../openapi/answers.js';
import {
  NewSigningRequestTemplate,
  SigningRequestTemplateChanges,
  WholeSigningRequestTemplate,
} from './request-template.inputs.js';

const fieldAsGiven = z
  .object({
    document: z.int(),
    fieldName: z.string(),
    label: z.string(),
    required: z.boolean(),
    options: z.array(z.string()),
    value: z.union([z.string(), z.boolean()]),
    page: z.int(),
    corner: z.enum(CORNERS),
    anchor: z.object({ text: z.string(), occurrence: z.int().optional() }),
    x: z.number(),
    y: z.number(),
    width: z.number(),
    height: z.number(),
  })
  .partial()
  .extend({ type: z.enum(FIELD_TYPES) });

const roleAsGiven = z
  .object({
    role: z.enum(ROLES),
    order: z.int(),
    verification: z.enum(VERIFICATIONS),
    delivery: z.enum(DELIVERIES),
    language: z.enum(LANGUAGES),
    fields: z.array(fieldAsGiven),
  })
  .partial()
  .extend({ name: z.string() });

const TemplateSchema = component<RequestTemplate>(
  'SigningRequestTemplate',
  z.object({
    id: z.string(),
    name: z.string(),
    message: z.string().nullable(),
    expiresInHours: z.int(),
    remindEveryHours: z.int().nullable(),
    level: z.enum(LEVELS),
    redirectUrl: z.string().nullable(),
    documents: z.array(
      z.object({ name: z.string(), url: z.string(), size: z.int(), sha256: z.string() }),
    ),
    roles: z.array(roleAsGiven).describe('As they were given.'),
    createdAt: z.date(),
    updatedAt: z.date(),
  }),
);

const READ = { access: 'key', class: 'read' } as const;
const SAVE = { access: 'key', class: 'write', upload: 'documents' } as const;

@Controller('v1/signing-request-templates')
export class RequestTemplatesController {
  constructor(private readonly templates: RequestTemplates) {}

  @Post()
  @Endpoint('Create a template for signing requests', {
    ...SAVE,
    description: 'It needs `documents` and `roles`, or else `signingRequestId`.',
    answers: { 201: TemplateSchema },
  })
  create(
    @TheCaller() caller: Caller,
    @Body() input: NewSigningRequestTemplate,
  ): Promise<RequestTemplate> {
    return this.templates.create(caller, input);
  }

  @Get()
  @Endpoint('List templates for signing requests', {
    ...READ,
    answers: { 200: pageOf(TemplateSchema) },
  })
  list(@TheCaller() caller: Caller, @Query() page: PageQuery): Promise<Page<RequestTemplate>> {
    return this.templates.list(caller, page);
  }

  @Get(':id')
  @Endpoint('Get a template for signing requests', { ...READ, answers: { 200: TemplateSchema } })
  get(@TheCaller() caller: Caller, @Param('id') id: string): Promise<RequestTemplate> {
    return this.templates.get(caller, id);
  }

  @Get(':id/documents/:index/content')
  @Endpoint("Download a template's document", { ...READ, answers: { 200: 'file' } })
  async content(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Param('index') index: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<FileBody> {
    return asDownload(reply, await this.templates.document(caller, id, index));
  }

  @Put(':id')
  @Endpoint('Replace a template for signing requests', {
    ...SAVE,
    answers: { 200: TemplateSchema },
  })
  replace(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Body() input: WholeSigningRequestTemplate,
    @IfMatch() precondition: Precondition,
  ): Promise<RequestTemplate> {
    return this.templates.change(caller, id, input, 'replace', precondition);
  }

  @Patch(':id')
  @Endpoint('Change a template for signing requests', { ...SAVE, answers: { 200: TemplateSchema } })
  change(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Body() changes: SigningRequestTemplateChanges,
    @IfMatch() precondition: Precondition,
  ): Promise<RequestTemplate> {
    return this.templates.change(caller, id, changes, 'merge', precondition);
  }

  @Delete(':id')
  @Endpoint('Delete a template for signing requests', {
    description: 'Requests that were made from it stay whole.',
    access: 'key',
    class: 'write',
    answers: { 204: null },
  })
  remove(@TheCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.templates.remove(caller, id);
  }
}
