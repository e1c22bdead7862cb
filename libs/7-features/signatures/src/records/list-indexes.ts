import { type PageRequest, SignatureStatus } from '#database';
import { type Failure, FAILURE_CODES, FAILURE_CONDITIONS } from './failures.js';
import type { Metadata } from './signature-row.js';

export interface SignatureFilter extends PageRequest {
  status?: SignatureStatus;
  batchId?: string;
  reference?: string;
  /** An id, or the start of a reference. */
  search?: string;
  apiKeyId?: string;
  errorCode?: number;
  failure?: Failure;
  metadata?: Metadata;
  createdAfter?: Date;
  createdBefore?: Date;
}

/** A filter, with its workspace and the members of its batch. */
export interface Wanted extends SignatureFilter {
  workspaceId: string;
  memberIds?: string[];
}

/** Adds a value to a statement's parameters, and returns its placeholder. */
export type Bind = (value: unknown) => string;

/**
 * Selects the `id` and `created_at` of all wanted signatures, and maybe others. It has one SELECT
 * for each range of an index.
 */
export type ListIndex = (bind: Bind) => string[];

const SIGNATURES = 'SELECT id, created_at FROM signatures';

/** The indexes that serve a filter in the order of time. The likeliest to be short come first. */
export function orderedIndexesOf(wanted: Wanted): ListIndex[] {
  const { workspaceId, memberIds, reference, failure, metadata = {}, status, apiKeyId } = wanted;
  const errorCode = wanted.errorCode ?? (failure && FAILURE_CODES[failure]);
  // A batch is small. OFFSET 0 keeps the planner from reading another index for its order.
  if (memberIds) return [(bind) => [`${SIGNATURES} WHERE id = ANY (${bind(memberIds)}) OFFSET 0`]];

  const own = (bind: Bind): string => `${SIGNATURES} WHERE workspace_id = ${bind(workspaceId)}`;
  const indexes: ListIndex[] = [];
  if (reference !== undefined) {
    indexes.push((bind) => [`${own(bind)} AND reference = ${bind(reference)}`]);
  }
  if (errorCode !== undefined) {
    indexes.push((bind) => [
      `${own(bind)} AND error IS NOT NULL AND error ->> 'code' = ${bind(String(errorCode))}`,
    ]);
  }
  for (const [key, value] of Object.entries(metadata)) {
    indexes.push((bind) => [
      `SELECT signature_id AS id, created_at FROM metadata_terms
       WHERE term = metadata_term(${bind(workspaceId)}, ${bind(key)}, ${bind(value)})`,
    ]);
  }
  if (status !== undefined || apiKeyId !== undefined || indexes.length === 0) {
    const only = status ?? ((errorCode ?? failure) ? 'ERROR' : undefined);
    indexes.push((bind) =>
      (only ? [only] : Object.values(SignatureStatus)).map((each) => {
        const ofKey = apiKeyId === undefined ? '' : `AND api_key_id = ${bind(apiKeyId)}`;
        return `${own(bind)} AND status = ${bind(each)} ${ofKey}`;
      }),
    );
  }
  return indexes;
}

/** Serves `search`. It is not in the order of time, so `most` limits how much of it is read. */
export function searchIndexOf(workspaceId: string, search: string, most?: number): ListIndex {
  return (bind) => {
    const byReference = `${SIGNATURES} WHERE workspace_id = ${bind(workspaceId)}
      AND reference LIKE ${bind(patternOf(search))}`;
    return [
      `(${byReference} ORDER BY reference LIMIT ${most ?? 'ALL'} OFFSET 0) UNION ALL
       ${SIGNATURES} WHERE id = ${bind(search)}
         AND (reference LIKE ${bind(patternOf(search))}) IS NOT TRUE`,
    ];
  };
}

/** The whole filter but for its times, as a condition on a signature named `s`. */
export function conditionOf(wanted: Wanted, bind: Bind): string {
  const { workspaceId, status, reference, search, apiKeyId, errorCode, failure, metadata } = wanted;
  return [
    `s.workspace_id = ${bind(workspaceId)}`,
    status !== undefined && `s.status = ${bind(status)}`,
    reference !== undefined && `s.reference = ${bind(reference)}`,
    search !== undefined &&
      `(s.id = ${bind(search)} OR s.reference LIKE ${bind(patternOf(search))})`,
    apiKeyId !== undefined && `s.api_key_id = ${bind(apiKeyId)}`,
    errorCode !== undefined && `s.error ->> 'code' = ${bind(String(errorCode))}`,
    failure !== undefined && FAILURE_CONDITIONS[failure],
    metadata !== undefined && `s.metadata @> ${bind(JSON.stringify(metadata))}`,
  ]
    .filter(Boolean)
    .join(' AND ');
}

function patternOf(start: string): string {
  return `${start.replace(/[\\%_]/g, '\\$&')}%`;
}
