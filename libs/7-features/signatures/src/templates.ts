import { Injectable } from '@nestjs/common';
import {
  AccountChanges,
  assertRoomFor,
  AuditLog,
  type Caller,
  differences,
  isAdmin,
  SettingsEditor,
  urlShownTo,
} from '#accounts';
import { newId } from '#data';
import {
  Batcher,
  Database,
  inOrderOf,
  mapPage,
  type Page,
  type PageRequest,
  readPage,
  type Rows,
  type Transaction,
} from '#database';
import { Forbidden, NotFound } from '#errors';
import { Outbound } from '#outbound';
import { type TemplateOptions, withoutAbsent } from './admit/signature-request.js';
import { WorkspaceDefaults } from './workspace-defaults.js';

/** Used in place of an id, it means the workspace's default template. */
const DEFAULT = '';

export type Template = { id: string; name: string; createdAt: Date } & TemplateOptions;

/** `null` drops an option. */
export type TemplateInput = { name?: string } & {
  [Option in keyof TemplateOptions]?: TemplateOptions[Option] | null;
};

/** Named sets of signature options. */
@Injectable()
export class Templates {
  /** Reads are batched separately for each workspace, since a template may hold a large image. */
  private readonly reads = new Batcher((ids: string[], workspaceId) =>
    this.readAll(workspaceId, ids),
  );

  constructor(
    private readonly database: Database,
    private readonly changes: AccountChanges,
    private readonly settings: SettingsEditor,
    private readonly defaults: WorkspaceDefaults,
    private readonly outbound: Outbound,
    private readonly audit: AuditLog,
  ) {}

  create(caller: Caller, { name, ...input }: TemplateInput & { name: string }): Promise<Template> {
    return this.changes.inWorkspace(caller, caller.workspace.id, async (tx) => {
      const options = await this.checked(tx, caller, input);
      await assertRoomFor(tx, caller, 'templates');
      const row = await tx.template.create({
        data: { id: newId('tpl'), workspaceId: caller.workspace.id, name, options },
      });
      await this.audit.record(tx, caller, {
        action: 'template.created',
        targetId: row.id,
        changes: { name },
      });
      return present(caller, row);
    });
  }

  async get(caller: Caller, id: string): Promise<Template> {
    return present(caller, await find(this.database.prisma, caller, id));
  }

  /**
   * Lists templates without their images, which could make a page 140 MB. A placeholder stands for
   * each image. Updates refuse it, so saving a listed template cannot lose its image.
   */
  async list(caller: Caller, request: PageRequest): Promise<Page<Template>> {
    const page = await readPage(request, ({ after, order }) =>
      this.database.queryUnprepared<Rows.Template>(
        `SELECT id, name, created_at AS "createdAt",
           CASE WHEN options #> '{appearance,image}' IS NULL THEN options
             ELSE jsonb_set(options #- '{appearance,image}', '{appearance,imageOmitted}', 'true')
           END AS options
         FROM templates
         WHERE workspace_id = $1 AND ($2::timestamptz IS NULL OR (created_at, id) < ($2, $3))
         ORDER BY created_at DESC, id DESC LIMIT $4`,
        [caller.workspace.id, after?.createdAt, after?.id, order.take],
      ),
    );
    return mapPage(page, (row) => present(caller, row));
  }

  change(
    caller: Caller,
    id: string,
    { name, ...input }: TemplateInput,
    how: 'replace' | 'merge',
  ): Promise<Template> {
    return this.changes.inWorkspace(
      caller,
      caller.workspace.id,
      async (tx, { defaultTemplateId, defaultCredentialId }) => {
        if (defaultTemplateId === id) assertMayChangeDefault(caller);
        const before = await find(tx, caller, id);
        const current = before.options as TemplateOptions;
        const options = await this.checked(tx, caller, input, how === 'merge' ? current : {});
        if (defaultTemplateId === id) {
          await this.defaults.checkTemplate(tx, options, defaultCredentialId, current);
        }
        const row = await tx.template.update({ where: { id }, data: { name, options } });
        if (!differences(before, row)) return present(caller, row);
        // Only the options' names are recorded, since their values may be personal data.
        const changes = { name, options: Object.keys(withoutAbsent(input)) };
        await this.audit.record(tx, caller, { action: 'template.changed', targetId: id, changes });
        return present(caller, row);
      },
    );
  }

  remove(caller: Caller, id: string): Promise<void> {
    return this.changes.inWorkspace(
      caller,
      caller.workspace.id,
      async (tx, { defaultTemplateId }) => {
        await find(tx, caller, id);
        if (defaultTemplateId === id) {
          assertMayChangeDefault(caller);
          await this.settings.apply(tx, caller, caller.workspace.id, { defaultTemplateId: null });
        }
        await tx.template.delete({ where: { id } });
        await this.audit.record(tx, caller, { action: 'template.deleted', targetId: id });
      },
    );
  }

  /**
   * The options of the named template, or else of the workspace's default template, if it has one.
   */
  async optionsOf(workspaceId: string, id: string | undefined): Promise<TemplateOptions> {
    const options = await this.reads.add(id ?? DEFAULT, { partition: workspaceId });
    if (id && !options) throw new NotFound('template');
    return options ?? {};
  }

  private async readAll(
    workspaceId: string,
    ids: string[],
  ): Promise<(TemplateOptions | undefined)[]> {
    const rows = await this.database.query<{ id: string; options: TemplateOptions | null }>(
      `SELECT id, (
         SELECT options FROM templates
         WHERE id = coalesce(nullif(asked.id, '${DEFAULT}'),
             (SELECT default_template_id FROM workspaces WHERE id = $1))
           -- Written so that the primary key is the only index to fit.
           AND (workspace_id = $1) IS TRUE
       ) FROM unnest($2::text[]) asked (id)`,
      [workspaceId, [...new Set(ids)]],
    );
    return inOrderOf(ids, rows).map((row) => row?.options ?? undefined);
  }

  private async checked(
    tx: Transaction,
    caller: Caller,
    input: TemplateInput,
    base: TemplateOptions = {},
  ): Promise<object> {
    const id = input.credentialId;
    if (id && !(await tx.credential.count({ where: { id, workspaceId: caller.workspace.id } }))) {
      throw new NotFound('credential');
    }
    const callback = input.callback && {
      url: this.outbound.checkUrl('callback.url', input.callback.url),
    };
    const options = Object.entries({ ...base, ...withoutAbsent({ ...input, callback }) });
    return Object.fromEntries(options.filter(([, value]) => value !== null));
  }
}

/** The default template affects every request in the workspace, so only an admin may change it. */
function assertMayChangeDefault({ actor }: Caller): void {
  if (isAdmin(actor)) return;
  throw new Forbidden('role', 'Only an API key with the role admin changes the default template.');
}

async function find(tx: Transaction, caller: Caller, id: string): Promise<Rows.Template> {
  const row = await tx.template.findUnique({ where: { id, workspaceId: caller.workspace.id } });
  if (!row) throw new NotFound('template');
  return row;
}

function present(caller: Caller, { id, name, options, createdAt }: Rows.Template): Template {
  const template: Template = { id, name, ...(options as TemplateOptions), createdAt };
  template.callback &&= { url: urlShownTo(caller, template.callback.url) };
  return template;
}
