import { Injectable } from '@nestjs/common';
import { Batcher, Database, type Sql, type Transaction } from '#database';
import { NotFound } from '#errors';
import { kindOf, type PictureFile, Pictures } from '#pictures';

/** The setting. What is `null` has its default. */
export interface Branding {
  name: string | null;
  /** A `data:` URL of a small PNG or JPEG. */
  logo: string | null;
  /** `#rrggbb`. */
  color: string | null;
  replyTo: string | null;
  consentText: string | null;
}

export interface BrandingChanges extends Partial<Omit<Branding, 'logo'>> {
  logo?: PictureFile | null;
}

/** What a recipient's page and mails need to know of a workspace. */
export interface ShownBranding extends Omit<Branding, 'name' | 'logo'> {
  /** The organization's name, unless the branding has one. */
  name: string;
  logo: { contentType: string; base64: string } | null;
  embedOrigins: string[];
}

export const NO_BRANDING = {
  name: null,
  logo: null,
  color: null,
  replyTo: null,
  consentText: null,
} as const satisfies Branding;

/** Every mail carries the logo. This is still sharp at 48 CSS pixels on a phone. */
const LOGO = { width: 720, height: 192, bytes: 64 * 1024 };

/** Has a table of its own, so that no other read of a workspace fetches the logo. */
@Injectable()
export class Brandings {
  /** A workspace's concurrent calls share one read. */
  private readonly reads = new Batcher(
    async (calls: void[], workspaceId) => {
      const branding = await this.read(workspaceId, this.database);
      return calls.map(() => branding);
    },
    { inCallersShare: true },
  );

  constructor(
    private readonly database: Database,
    private readonly pictures: Pictures,
  ) {}

  shown(workspaceId: string, tx?: Sql): Promise<ShownBranding> {
    return tx ? this.read(workspaceId, tx) : this.reads.add(undefined, { partition: workspaceId });
  }

  async of(workspaceId: string, tx: Transaction = this.database.prisma): Promise<Branding> {
    const where = { workspaceId };
    return (await tx.branding.findUnique({ where, omit: { workspaceId: true } })) ?? NO_BRANDING;
  }

  /** Scales the logo. One that is sent back as it was read stays as it is. */
  async prepare(
    { organization, workspace }: { organization: { id: string }; workspace: { id: string } },
    { logo, ...rest }: BrandingChanges,
  ): Promise<Partial<Branding>> {
    if (!logo) return { ...rest, logo };
    const current = (await this.of(workspace.id)).logo;
    if (logo.isSmall && asDataUrl(logo.bytes) === current) return { ...rest, logo: current };
    const order = { organizationId: organization.id, field: 'branding.logo' };
    return { ...rest, logo: asDataUrl(await this.pictures.shrink(order, logo, LOGO)) };
  }

  async change(tx: Transaction, workspaceId: string, changes: Partial<Branding>): Promise<void> {
    const create = { ...changes, workspaceId };
    await tx.branding.upsert({ where: { workspaceId }, create, update: changes });
  }

  private async read(workspaceId: string, tx: Sql): Promise<ShownBranding> {
    const [row] = await tx.query<Branding & { name: string; embedOrigins: string[] }>(
      `SELECT coalesce(b.name, o.name) AS name, b.logo, b.color, b.reply_to AS "replyTo",
              b.consent_text AS "consentText", w.embed_origins AS "embedOrigins"
       FROM workspaces w
       JOIN organizations o ON o.id = w.organization_id
       LEFT JOIN brandings b ON b.workspace_id = w.id
       WHERE w.id = $1`,
      [workspaceId],
    );
    if (!row) throw new NotFound('workspace');
    const [contentType = '', base64] = row.logo?.slice('data:'.length).split(';base64,') ?? [];
    return { ...row, logo: base64 ? { contentType, base64 } : null };
  }
}

function asDataUrl(file: Buffer): string {
  return `data:image/${kindOf(file) === 'PNG' ? 'png' : 'jpeg'};base64,${file.toString('base64')}`;
}
