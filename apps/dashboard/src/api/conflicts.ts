import { ApiError } from './api-error.js';
import { type ChangedField, changedFields } from './changed-fields.js';

export type Choice = 'mine' | 'theirs' | 'later';

export interface Conflict {
  changes: ChangedField[];
  choose: (choice: Choice) => void;
}

/** The person gave up their edit for the stored values. */
export class TheirsKept extends ApiError {
  constructor(readonly current: object) {
    super(412, 'Their values are kept. Yours were not saved.');
  }
}

interface Save {
  /** Names the resource. */
  target: string;
  seen: object;
  /** `isForced`: the person chose to save over someone else's change. */
  write: (headers: Record<string, string>, isForced: boolean) => Promise<object>;
  read: () => Promise<object>;
}

/** `ConflictDialog` sets this while it is mounted. */
export const conflicts: { show?: (conflict: Conflict) => void } = {};

/** For each state that this tab saved, the ETag that the edit began with. */
const ownSaves = new Map<string, string | undefined>();

/** The service puts it into each resource for us, so a list's rows have one too. */
export function etagOf(resource: object): string | undefined {
  return (resource as { etag?: string }).etag;
}

/** Saves unless the resource differs from `seen`. If it does, the person decides. */
export async function saveFrom({ target, seen, write, read }: Save): Promise<object> {
  let etag = etagOf(seen);
  let known = seen;
  for (;;) {
    try {
      const saved = await write(etag ? { 'If-Match': etag } : {}, known !== seen);
      if (etagOf(saved) !== etagOf(seen)) ownSaves.set(`${target} ${etagOf(saved)}`, etagOf(seen));
      return saved;
    } catch (error) {
      if ((error as ApiError).status !== 412) throw error;
    }
    const current = await read();
    const isNews = etagOf(current) === etag || !isOwnWork(target, known, current);
    etag = etagOf(current);
    if (!isNews) continue;
    const changes = changedFields(known, current);
    const choice = await new Promise<Choice>((choose) => conflicts.show!({ changes, choose }));
    if (choice === 'theirs') throw new TheirsKept(current);
    if (choice === 'later') {
      throw new ApiError(
        412,
        'This is not saved yet, since it was changed while you were editing.',
      );
    }
    known = current;
  }
}

/** As when someone adds a root while their edit of the retention is still open. */
function isOwnWork(target: string, from: object, to: object): boolean {
  const earlier = new Set([etagOf(to)]);
  for (const etag of earlier) earlier.add(ownSaves.get(`${target} ${etag}`));
  return earlier.has(etagOf(from));
}
