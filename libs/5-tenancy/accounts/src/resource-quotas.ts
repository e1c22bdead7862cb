import type { Transaction } from '#database';
import { QuotaExceeded } from '#errors';
import type { Author, Caller } from './caller.js';

type Count = (tx: Transaction, workspace: LiveWorkspaces) => Promise<number>;
interface LiveWorkspaces {
  organizationId: string;
  deletedAt: null;
}

const COUNTS = {
  workspaces: (tx, workspace) => tx.workspace.count({ where: workspace }),
  'api-keys': (tx, workspace) => tx.apiKey.count({ where: { workspace, deletedAt: null } }),
  credentials: (tx, workspace) => tx.credential.count({ where: { workspace } }),
  templates: async (tx, workspace) =>
    (await tx.template.count({ where: { workspace } })) +
    (await tx.signingRequestTemplate.count({ where: { workspace } })),
} satisfies Record<string, Count>;

/** Throws if the organization has reached the quota. The operator is exempt. */
export async function assertRoomFor(
  tx: Transaction,
  by: Author,
  quota: keyof typeof COUNTS,
): Promise<void> {
  if (!by.limits) return;
  const limit = by.limits[quota];
  const count = await COUNTS[quota](tx, { organizationId: by.organization.id, deletedAt: null });
  if (count < limit) return;
  throw new QuotaExceeded(
    quota,
    limit,
    `The organization has reached its ${quota} quota of ${limit.toLocaleString('en-US')}. ` +
      'Delete one, or ask the operator for more.',
  );
}

export async function quotaUses(
  tx: Transaction,
  { organization, limits }: Caller,
): Promise<{ name: string; limit: number; used: number }[]> {
  const uses = [];
  for (const name of Object.keys(COUNTS) as (keyof typeof COUNTS)[]) {
    const used = await COUNTS[name](tx, { organizationId: organization.id, deletedAt: null });
    uses.push({ name, limit: limits[name], used });
  }
  return uses;
}
