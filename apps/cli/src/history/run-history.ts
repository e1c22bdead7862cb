import type { Quillgate, Routes, Signature } from '#client';
import { lineOf, withClient } from '../tenant-command.js';

/** A batch may wait for a day, and its ZIP may take long to arrive. */
const DOWNLOAD_DEADLINE_MS = 2 * 86_400_000;
const MAX_PAGE_SIZE = 200;

export type ListFlags = Routes['GET /v1/signatures']['query'] & {
  limit: number;
  json?: boolean;
  url?: string;
};

export interface DownloadFlags {
  out: string;
  url?: string;
}

export async function runList(flags: ListFlags, env: NodeJS.ProcessEnv): Promise<void> {
  const { url, json, limit, ...filter } = flags;
  const print = async (client: Quillgate): Promise<void> => {
    let left = limit;
    const query = { ...filter, limit: Math.min(limit, MAX_PAGE_SIZE) };
    for await (const signature of client.signatures.list(query)) {
      console.log(json ? JSON.stringify(signature) : describe(signature));
      if (--left === 0) return;
    }
  };
  await withClient(url, env, print);
}

/** Returns the exit status. */
export async function runDownload(
  id: string,
  { url, out }: DownloadFlags,
  env: NodeJS.ProcessEnv,
): Promise<number> {
  const members = await withClient(url, env, ({ batches }) =>
    batches.download(id, out, { deadlineMs: DOWNLOAD_DEADLINE_MS }),
  );
  const distinct = [...new Map(members.map((member) => [member.id, member])).values()];
  const missing = distinct.filter(({ error, erasedAt }) => error ?? erasedAt);
  for (const member of missing) console.error(`Left out: ${describe(member)}`);
  console.log(`${distinct.length - missing.length} saved, ${missing.length} left out.`);
  return missing.length > 0 ? 1 : 0;
}

function describe({ id, kind, createdAt, status, error, erasedAt, document }: Signature): string {
  const shown = kind === 'extension' && status === 'DONE' ? 'EXTENDED' : status;
  const outcome = error?.name ?? (erasedAt ? 'ERASED' : shown);
  return lineOf([id, createdAt, outcome, document.reference, document.name]);
}
