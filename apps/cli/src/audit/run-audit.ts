import { writeFile } from 'node:fs/promises';
import type { AuditHead } from '#client';
import { withClient } from '../tenant-command.js';

/** A log of many years may take long to arrive. */
const EXPORT_DEADLINE_MS = 6 * 3_600_000;

export interface SaveFlags {
  out?: string;
  url?: string;
}

export interface ExportFlags extends SaveFlags {
  head?: string;
}

export function runExport({ url, out, head }: ExportFlags, env: NodeJS.ProcessEnv): Promise<void> {
  return withClient(url, env, async ({ auditEvents }) => {
    // The head comes first: an export may go on past its head, but must not end before it.
    const signed = head ? await auditEvents.head() : undefined;
    await auditEvents.export(out ?? process.stdout, { deadlineMs: EXPORT_DEADLINE_MS });
    if (signed) await save(head, textOf(signed));
  });
}

export function runSave(
  what: 'head' | 'key',
  { url, out }: SaveFlags,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  return withClient(url, env, async ({ auditEvents }) => {
    if (what === 'head') return save(out, textOf(await auditEvents.head()));
    return save(out, (await auditEvents.key()).publicKey);
  });
}

function textOf(head: AuditHead): string {
  return `${JSON.stringify(head, null, 2)}\n`;
}

async function save(file: string | undefined, text: string): Promise<void> {
  if (file) await writeFile(file, text);
  else process.stdout.write(text);
}
