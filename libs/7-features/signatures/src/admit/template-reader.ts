import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Submitter } from '#accounts';
import { MIB } from '#data';
import { Batcher, Database, inOrderOf } from '#database';
import { NotFound } from '#errors';
import { KeyedLimit } from '#lifecycle';
import { PictureFile } from '#pictures';
import { type SavedOptions, TemplatePictures } from '../template-pictures.js';
import { ScaledPicture } from './appearance-picture.js';
import type { SignatureOptions, TemplateOptions } from './signature-request.js';

/** Used in place of an id, it means the workspace's default template. */
const DEFAULT = '';
/** The partition of the reads that workspaces share. */
const SHARED = '';
/** A template with an image, or with more stored options than this, is large. */
const SMALL_BYTES = 8192;
const KEPT = { ttl: 60_000, ttlAutopurge: true, max: 1000, maxSize: 32 * MIB };

interface Question {
  workspaceId: string;
  templateId: string;
  /** `none` if the request brings an appearance of its own. */
  picture: 'box' | 'field' | 'none';
  withOriginal: boolean;
  /** The version that this process has already. */
  known?: string;
}

interface Row {
  /** The question with the version that was known, as JSON. */
  id: string;
  templateId: string;
  /** Changes with each write to the template. */
  version: string;
  options: SavedOptions;
  picture: Buffer | null;
  isUnscaled: boolean;
  /** None of it was read: it is the known version, or a shared read found it large. */
  isSkipped: boolean;
}

/** Reads a template for a request, with only as much of its image as the request needs. */
@Injectable()
export class TemplateReader {
  /** Workspaces share reads, but a large template is read for its workspace alone. */
  private readonly reads = new Batcher((questions: Question[], partition) =>
    this.readAll(questions, partition === SHARED),
  );
  /** Large templates, by question. Each request still asks Postgres for the current version. */
  private readonly kept = new LRUCache<string, Row>({
    ...KEPT,
    sizeCalculation: ({ picture, options }) =>
      (picture?.length ?? 0) + JSON.stringify(options).length,
  });
  private readonly firstUses = new KeyedLimit(1);

  constructor(
    private readonly database: Database,
    private readonly pictures: TemplatePictures,
  ) {}

  /**
   * The options of the named template, or else of the workspace's default template, if it has one.
   * @param willCompare The request has a reference, so its options get a fingerprint.
   */
  async optionsFor(
    caller: Submitter,
    asked: SignatureOptions,
    willCompare: boolean,
  ): Promise<TemplateOptions> {
    const question: Question = {
      workspaceId: caller.workspace.id,
      templateId: asked.templateId ?? DEFAULT,
      picture: asked.appearance ? 'none' : asked.fieldName ? 'field' : 'box',
      withOriginal: willCompare && !asked.appearance,
    };
    const row = await this.read(question);
    if (!row) {
      if (asked.templateId) throw new NotFound('template');
      return {};
    }
    if (row.isUnscaled && !asked.appearance) {
      await this.firstUses.run(row.templateId, () => this.scale(caller, row.templateId));
      return this.optionsFor(caller, asked, willCompare);
    }
    const { appearance, ...options } = row.options;
    if (!appearance) return options;
    const image = row.picture ? new ScaledPicture(row.picture, appearance.image) : undefined;
    return { ...options, appearance: { ...appearance, image } };
  }

  private async read(question: Question): Promise<Row | undefined> {
    const { workspaceId } = question;
    const key = JSON.stringify(question);
    const kept = this.kept.get(key);
    const asked = { ...question, known: kept?.version };
    const shared = await this.reads.add(asked, { partition: SHARED, owner: workspaceId });
    if (!shared?.isSkipped) return shared;
    if (shared.version === kept?.version) return kept;
    const row = await this.reads.add(question, { partition: workspaceId });
    if (row) this.kept.set(key, row);
    return row;
  }

  private async readAll(questions: Question[], isShared: boolean): Promise<(Row | undefined)[]> {
    const ids = questions.map((question) => JSON.stringify(question));
    const rows = await this.database.query<Row>(
      `SELECT asked.id, t.id AS "templateId", version, "isSkipped",
         CASE WHEN "isSkipped" THEN NULL WHEN q."withOriginal" THEN options
           ELSE options #- '{appearance,image}' END AS options,
         CASE WHEN "isSkipped" OR q.picture = 'none' THEN NULL
           WHEN q.picture = 'field' OR options ? 'fieldName' THEN field_picture
           ELSE box_picture END AS picture,
         CASE WHEN "isSkipped" OR box_picture IS NOT NULL THEN false
           ELSE options #> '{appearance,image}' IS NOT NULL END AS "isUnscaled"
       -- The subquery hides the list's length. Postgres would plan each short batch afresh.
       FROM unnest((SELECT $1::text[])) asked (id),
         jsonb_to_record(asked.id::jsonb)
           q ("workspaceId" text, "templateId" text, picture text, "withOriginal" bool, known text),
         LATERAL (
           SELECT id, options, box_picture, field_picture, version,
             coalesce(version = q.known, false) OR (SELECT $2::bool)
               AND (box_picture IS NOT NULL OR pg_column_size(options) > ${SMALL_BYTES}) AS "isSkipped"
           FROM templates, LATERAL (SELECT id || ' ' || templates.xmin AS version) v
           WHERE id = coalesce(nullif(q."templateId", '${DEFAULT}'),
               (SELECT default_template_id FROM workspaces WHERE id = q."workspaceId"))
             -- Written so that the primary key is the only index to fit.
             AND (workspace_id = q."workspaceId") IS TRUE
           LIMIT 1
         ) t`,
      [[...new Set(ids)], isShared],
    );
    return inOrderOf(ids, rows);
  }

  /** A template that 0.1.0 saved has only the file. Its first use scales it. */
  private async scale({ organization }: Submitter, id: string): Promise<void> {
    const row = await this.database.prisma.template.findUnique({ where: { id, boxPicture: null } });
    const { image, ...appearance } = (row?.options as SavedOptions | undefined)?.appearance ?? {};
    if (image === undefined) return;
    const file = new PictureFile(Buffer.from(image, 'base64'));
    const { columns } = await this.pictures.prepare(organization.id, {
      ...appearance,
      image: file,
    });
    // If the template has been changed since, it has its own pictures, or needs none.
    await this.database.query(
      `UPDATE templates SET box_picture = $2, field_picture = $3
       WHERE id = $1 AND box_picture IS NULL AND options #> '{appearance,image}' IS NOT NULL`,
      [id, columns.boxPicture, columns.fieldPicture],
    );
  }
}
