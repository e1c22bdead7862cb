import { createHash, type KeyObject } from 'node:crypto';

// Hashes and heads that have been handed out must stay true, so these formats can never change.

/** A stored event, with every field that the chain covers. */
export interface ChainedEvent {
  id: string;
  organizationId: string;
  workspaceId: string | null;
  actor: unknown;
  action: string;
  targetId: string;
  changes: unknown;
  createdAt: Date;
}

/** What the installation signs. */
export interface HeadClaim {
  organizationId: string;
  /** How many lines the chain had. */
  count: number;
  hash: string;
  /** In the form of `toISOString`. */
  signedAt: string;
}

export function textOf(event: ChainedEvent): string {
  const { id, organizationId, workspaceId, actor, action, targetId, changes, createdAt } = event;
  return JSON.stringify({
    id,
    organizationId,
    workspaceId,
    actor: inOrder(actor),
    action,
    targetId,
    changes: inOrder(changes),
    createdAt,
  });
}

/** @param previous Empty for the first line. */
export function hashAfter(previous: string, text: string): string {
  return createHash('sha256').update(previous).update(text).digest('hex');
}

export function exportLine(event: string, hash: string): string {
  // JSON allows these in a string, but some programs would end the line there.
  const line = JSON.stringify({ event, hash }).replace(
    /[\u0085\u2028\u2029]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `${line}\n`;
}

export function signedBytesOf({ organizationId, count, hash, signedAt }: HeadClaim): Buffer {
  return Buffer.from(`quillgate audit head\n${organizationId}\n${count}\n${hash}\n${signedAt}\n`);
}

export function keyFingerprint(publicKey: KeyObject): string {
  const der = publicKey.export({ type: 'spki', format: 'der' });
  return createHash('sha256').update(der).digest('hex');
}

/** The text must not depend on the order in which Postgres returns an object's keys. */
function inOrder(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inOrder);
  if (value === null || typeof value !== 'object') return value;
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, each]) => [key, inOrder(each)]));
}
