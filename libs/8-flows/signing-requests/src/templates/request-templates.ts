import { Injectable } from '@nestjs/common';
import {
  assertRoomFor,
  AuditLog,
  AuditNames,
  type AuditVerb,
  type Caller,
  type Reader,
  WorkspaceSettings,
} from '#accounts';
import { newId } from '#data';
import {
  Database,
  mapPage,
  OwnsTables,
  type Page,
  type PageRequest,
  type Precondition,
  readPage,
  type Rows,
  type Transaction,
} from '#database';
import { Blobs, type StoredFile } from '#documents';
import { NotFound, WrongState } from '#errors';
import { Vault } from '#vault';
import { editUnlocked } from '../sender/edit-unlocked.js';
import { PlanWriter } from '../sender/plan-writer.js';
import type { RequestInput } from '../sender/request-input.js';
import { RequestStore } from '../store/request-store.js';
import { applyTemplate } from './apply-template.js';
import {
  type NewRequestTemplate,
  overlay,
  presentTemplate,
  type RequestTemplate,
  type RequestTemplateInput,
  type StoredTemplate,
  type TemplateContent,
} from './request-template.js';
import { templateOfRequest } from './template-of-request.js';
import { type TemplatePlan, TemplatePlanner } from './template-planner.js';

const NOUN = 'signing request template';

/** A template and each request made from it hold references of their own to the documents. */
@Injectable()
@OwnsTables({
  signing_request_templates: {
    erasedWith: 'workspace',
    eraser: 'delete_request_templates',
    storageBytes: 'octet_length(encrypted_content)',
  },
})
export class RequestTemplates {
  constructor(
    private readonly database: Database,
    private readonly planner: TemplatePlanner,
    private readonly writer: PlanWriter,
    private readonly requests: RequestStore,
    private readonly settings: WorkspaceSettings,
    private readonly blobs: Blobs,
    private readonly vault: Vault,
    private readonly audit: AuditLog,
    auditNames: AuditNames,
  ) {
    auditNames.sources.push((organizationId, ids) => this.names(organizationId, ids));
  }

  async create(
    caller: Caller,
    { signingRequestId, roleNames, ...given }: NewRequestTemplate,
  ): Promise<RequestTemplate> {
    const workspaceId = caller.workspace.id;
    const request =
      signingRequestId && (await this.requests.get({ id: signingRequestId, workspaceId }));
    const input = request ? overlay(templateOfRequest(request, roleNames), given) : given;
    const plan = await this.planner.plan(caller, input);
    const id = newId('srt');
    return this.writer.transaction(caller, plan, async (tx) => {
      await this.settings.lock(tx, workspaceId);
      await assertRoomFor(tx, caller, 'templates');
      const row = await tx.signingRequestTemplate.create({
        data: {
          id,
          workspaceId,
          organizationId: caller.organization.id,
          ...this.columnsOf(id, plan),
        },
      });
      await this.holdDocuments(tx, plan, []);
      await this.record(tx, caller, 'created', id);
      return presentTemplate({ ...row, content: plan.content });
    });
  }

  /** Documents that are left out stay, also when the rest is replaced. */
  async change(
    caller: Caller,
    id: string,
    changes: RequestTemplateInput,
    how: 'merge' | 'replace',
    precondition: Precondition,
  ): Promise<RequestTemplate> {
    const read = async (): Promise<StoredTemplate> => {
      const template = await this.stored(caller, id);
      precondition.check(presentTemplate(template));
      return template;
    };
    return editUnlocked(read, (before) => this.rewrite(caller, before, changes, how));
  }

  private async rewrite(
    caller: Caller,
    { id, content, revision }: StoredTemplate,
    changes: RequestTemplateInput,
    how: 'merge' | 'replace',
  ): Promise<RequestTemplate> {
    const { documents } = content;
    const input = overlay(how === 'merge' ? content : { documents }, changes);
    const plan = await this.planner.plan(caller, input, documents);
    return this.writer.transaction(caller, plan, async (tx) => {
      const [row] = await tx.signingRequestTemplate.updateManyAndReturn({
        where: { id, revision },
        data: { ...this.columnsOf(id, plan), revision: revision + 1, updatedAt: new Date() },
      });
      if (!row) throw new WrongState('The template was changed meanwhile. Get it, and try again.');
      await this.holdDocuments(tx, plan, blobIdsOf(content));
      await this.record(tx, caller, 'changed', id);
      return presentTemplate({ ...row, content: plan.content });
    });
  }

  remove(caller: Caller, id: string): Promise<void> {
    return this.database.transaction(async (tx) => {
      const [row] = await tx.query<{ blobIds: string[] }>(
        `DELETE FROM signing_request_templates WHERE id = $1 AND workspace_id = $2
         RETURNING blob_ids AS "blobIds"`,
        [id, caller.workspace.id],
      );
      if (!row) throw new NotFound(NOUN);
      await this.requests.swapBlobs(tx, [], row.blobIds);
      await this.record(tx, caller, 'deleted', id);
    });
  }

  async get(reader: Reader, id: string): Promise<RequestTemplate> {
    return presentTemplate(await this.stored(reader, id));
  }

  async list({ workspace }: Reader, request: PageRequest): Promise<Page<RequestTemplate>> {
    const page = await readPage(request, ({ where, order }) =>
      this.database.prisma.signingRequestTemplate.findMany({
        where: { ...where, workspaceId: workspace.id },
        ...order,
      }),
    );
    return mapPage(page, (row) => presentTemplate(this.open(row)));
  }

  async document(caller: Caller, id: string, index: string): Promise<StoredFile> {
    const { documents } = (await this.stored(caller, id)).content;
    const document = documents.find((_, position) => String(position) === index);
    if (!document) throw new NotFound('document');
    const { blobId, size, sha256 } = document.held;
    const content = this.blobs.download(caller.organization.id, [blobId]);
    return { name: document.name, contentType: 'application/pdf', size, sha256, content };
  }

  /** Completes a new request's input with what its template holds. */
  async resolve(reader: Reader, input: RequestInput): Promise<RequestInput> {
    if (input.templateId === undefined) return input;
    return applyTemplate((await this.stored(reader, input.templateId)).content, input);
  }

  /** The audit log must not store these: a template may have the name of a request that is erased. */
  private async names(organizationId: string, ids: string[]): Promise<[string, string][]> {
    const rows = await this.database.prisma.signingRequestTemplate.findMany({
      where: { organizationId, id: { in: ids } },
    });
    return rows.map((row) => [row.id, this.open(row).content.name]);
  }

  private async stored({ workspace }: Reader, id: string): Promise<StoredTemplate> {
    const row = await this.database.prisma.signingRequestTemplate.findUnique({
      where: { id, workspaceId: workspace.id },
    });
    if (!row) throw new NotFound(NOUN);
    return this.open(row);
  }

  private open(row: Rows.SigningRequestTemplate): StoredTemplate {
    return {
      ...row,
      content: this.vault.decryptJson(row.encryptedContent, row.id) as TemplateContent,
    };
  }

  private columnsOf(
    id: string,
    { content }: TemplatePlan,
  ): Pick<Rows.SigningRequestTemplate, 'encryptedContent' | 'blobIds'> {
    return { encryptedContent: this.vault.encryptJson(content, id), blobIds: blobIdsOf(content) };
  }

  private holdDocuments(tx: Transaction, plan: TemplatePlan, released: string[]): Promise<void> {
    return this.writer.holdBlobs(tx, plan.newBlobs, blobIdsOf(plan.content), released);
  }

  private record(
    tx: Transaction,
    caller: Caller,
    what: AuditVerb<'signing_request_template'>,
    targetId: string,
  ): Promise<void> {
    return this.audit.record(tx, caller, { action: `signing_request_template.${what}`, targetId });
  }
}

function blobIdsOf({ documents }: TemplateContent): string[] {
  return documents.map(({ held }) => held.blobId);
}
