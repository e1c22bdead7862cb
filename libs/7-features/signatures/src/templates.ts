import { Injectable } from '@nestjs/common';
import {
  AccountChanges,
  assertRoomFor,
  AuditLog,
  type Caller,
  checkName,
  differences,
  isAdmin,
  SettingsEditor,
  urlShownTo,
} from '#accounts';
import { newId } from '#data';
import {
  Database,
  mapPage,
  type Page,
  type PageRequest,
  type Precondition,
  readPage,
  type Rows,
  type Transaction,
  versioned,
} from '#database';
import { Forbidden, NotFound } from '#errors';
import { Outbound } from '#outbound';
import { type TemplateOptions, withoutAbsent } from './admit/signature-request.js';
import { StampChecks } from './admit/stamp-checks.js';
import {
  NO_PICTURES,
  type PictureColumns,
  type SavedOptions,
  TemplatePictures,
} from './template-pictures.js';
import { WorkspaceDefaults } from './workspace-defaults.js';

export type Template = { id: string; name: string; createdAt: Date } & SavedOptions;

/** `null` drops an option. */
type Changes<Options> = { [Option in keyof Options]?: Options[Option] | null };

export type TemplateInput = { name?: string } & Changes<TemplateOptions>;

type Row = Omit<Rows.Template, keyof PictureColumns>;
const omit = { boxPicture: true, fieldPicture: true } as const;

/** Named sets of signature options. */
@Injectable()
export class Templates {
  constructor(
    private readonly database: Database,
    private readonly changes: AccountChanges,
    private readonly settings: SettingsEditor,
    private readonly defaults: WorkspaceDefaults,
    private readonly outbound: Outbound,
    private readonly audit: AuditLog,
    private readonly pictures: TemplatePictures,
    private readonly stamps: StampChecks,
  ) {}

  async create(
    caller: Caller,
    { name, ...given }: TemplateInput & { name: string },
  ): Promise<Template> {
    checkName(name);
    const { input, columns } = await this.withPictures(caller, given);
    return this.changes.inWorkspace(caller, caller.workspace.id, async (tx) => {
      const options = await this.checked(tx, caller, input);
      await assertRoomFor(tx, caller, 'templates');
      const row = await tx.template.create({
        data: { id: newId('tpl'), workspaceId: caller.workspace.id, name, options, ...columns },
        omit,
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
      this.database.queryUnprepared<Row>(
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
    return mapPage(page, (row) => viewOf(caller, row));
  }

  async change(
    caller: Caller,
    id: string,
    { name, ...given }: TemplateInput,
    how: 'replace' | 'merge',
    precondition: Precondition,
  ): Promise<Template> {
    const { input, columns = how === 'replace' ? NO_PICTURES : {} } = await this.withPictures(
      caller,
      given,
    );
    return this.changes.inWorkspace(
      caller,
      caller.workspace.id,
      async (tx, { defaultTemplateId, defaultCredentialId }) => {
        if (defaultTemplateId === id) assertMayChangeDefault(caller);
        const before = await find(tx, caller, id);
        precondition.check(present(caller, before));
        checkName(name, before.name);
        const current = before.options as SavedOptions;
        const options = await this.checked(tx, caller, input, how === 'merge' ? current : {});
        if (defaultTemplateId === id) {
          await this.defaults.checkTemplate(
            tx,
            caller.organization.id,
            options,
            defaultCredentialId,
            current.credentialId,
          );
        }
        const row = await tx.template.update({
          where: { id },
          data: { name, options, ...columns },
          omit,
        });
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

  /** Done before the transaction, which must not wait for an image's or a text's turn. */
  private async withPictures(
    { organization }: Caller,
    { appearance, ...input }: TemplateInput,
  ): Promise<{ input: Changes<SavedOptions>; columns?: PictureColumns }> {
    if (appearance === undefined) return { input };
    if (appearance === null) return { input: { ...input, appearance }, columns: NO_PICTURES };
    await this.stamps.check({ organizationId: organization.id }, { appearance });
    const saved = await this.pictures.prepare(organization.id, appearance);
    return { input: { ...input, appearance: saved.appearance }, columns: saved.columns };
  }

  private async checked(
    tx: Transaction,
    caller: Caller,
    input: Changes<SavedOptions>,
    base: SavedOptions = {},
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

async function find(tx: Transaction, caller: Caller, id: string): Promise<Row> {
  const row = await tx.template.findUnique({
    where: { id, workspaceId: caller.workspace.id },
    omit,
  });
  if (!row) throw new NotFound('template');
  return row;
}

function present(caller: Caller, row: Row): Template {
  return versioned(viewOf(caller, row), (template) => template);
}

function viewOf(caller: Caller, { id, name, options, createdAt }: Row): Template {
  const template: Template = { id, name, ...(options as SavedOptions), createdAt };
  template.callback &&= { url: urlShownTo(caller, template.callback.url) };
  return template;
}
