import { getPriority, setPriority } from 'node:os';
import { isMainThread } from 'node:worker_threads';
import { verifyDocument } from '#formats';
import { loadPdfium } from '#pdfium';
import {
  adoptCrlIndex,
  type CrlIndex,
  type EnclosedContent,
  type SourceQuery,
  type VerificationReport,
} from '#pki';
import type { HeldList } from '#trusted-lists';
import { type RootBundle, rootsOf } from './root-bundle.js';

/** Threads load this file, so it imports nothing of the service. */
export const VERIFY_TASK = new URL('./verify-task.js', import.meta.url).href;

/** When they compete for a core, signing gets three times as much of it as a verification. */
const NICENESS = 5;
const LOWEST_PRIORITY = 19;
/**
 * Well within the thread's 10 seconds, so that a file with too much to draw still gets a report. If
 * a single drawing call runs past them, the thread is ended and the file is `too-complex`.
 */
const DRAWING_MS = 6000;

// Only Linux has a priority for each thread. Elsewhere this would slow the whole process.
if (!isMainThread && process.platform === 'linux') {
  setPriority(Math.min(LOWEST_PRIORITY, getPriority() + NICENESS));
}

/** What revocation sources have said so far, by the key of each query. */
export interface Answers {
  cached: Record<string, { answer: Buffer; askedAt: number }>;
  /** A string is the reason why the fetch failed. */
  fetched: Record<string, Buffer | string>;
  /** For the answers that are excerpts of large CRLs. */
  excerpts: { cached: Record<string, CrlIndex>; fetched: Record<string, CrlIndex> };
}

export interface Terms {
  name?: string;
  includeContent?: boolean;
  password?: string;
  signature?: Buffer;
  roots: RootBundle;
  /** Their services lie in shared memory, so a pass does not copy them. */
  trustedLists?: HeldList[];
}

export interface Pass {
  /** The report treats each query in `wanted` as unanswered. */
  report: VerificationReport & { contents?: EnclosedContent[] };
  wanted: SourceQuery[];
  /** The fetched answers that passed every check. */
  sound: { key: string; expiresAt: Date }[];
}

/**
 * Verifies with the answers fetched so far. It fetches none, so no thread ever waits for a server.
 */
export async function verifyWithAnswers(
  document: Buffer,
  {
    name,
    includeContent,
    password,
    signature,
    roots,
    trustedLists,
    cached,
    fetched,
    excerpts,
  }: Terms & Answers,
): Promise<Pass> {
  for (const [key, index] of Object.entries(excerpts.cached)) {
    adoptCrlIndex(cached[key]!.answer, index);
  }
  for (const [key, index] of Object.entries(excerpts.fetched)) {
    adoptCrlIndex(fetched[key] as Buffer, index);
  }
  const wanted = new Map<string, SourceQuery>();
  const sound: Pass['sound'] = [];
  const fetch = (query: SourceQuery): Promise<Buffer> => {
    const answer = fetched[query.key];
    if (Buffer.isBuffer(answer)) return Promise.resolve(answer);
    if (answer === undefined) wanted.set(query.key, query);
    return Promise.reject(new Error(answer ?? 'the verification reached its limit for requests'));
  };
  const cache = {
    get: (key: string, askedSince?: Date): Buffer | undefined => {
      const kept = cached[key];
      return kept && kept.askedAt >= (askedSince?.getTime() ?? 0) ? kept.answer : undefined;
    },
    set: (key: string, _: Buffer, expiresAt: Date): void => void sound.push({ key, expiresAt }),
  };
  const report = await verifyDocument(
    { document, name, password, signature },
    {
      includeContent,
      trustedRoots: rootsOf(roots),
      trustedLists,
      now: new Date(),
      sources: { fetch, cache },
      loadRenderer: () => loadPdfium({ timeLimitMs: DRAWING_MS }),
    },
  );
  // A content may be a part of the document's buffer, which is freed before the answer is sent.
  for (const each of report.contents ?? []) each.content = Buffer.from(each.content);
  return { report, wanted: [...wanted.values()], sound };
}
