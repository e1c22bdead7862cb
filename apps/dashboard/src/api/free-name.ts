import type { ErrorReport } from '#api-types';
import { ApiError } from './api-error.js';
import { type Answer, api } from './call.js';

const NAMED = {
  'GET /v1/api-keys': 'key',
  'GET /v1/workspaces': 'workspace',
  'GET /v1/templates': 'template',
  'GET /v1/signing-request-templates': 'template',
};

type List = keyof typeof NAMED | 'GET /v1/webhooks';

/** Names that differ only in case or spacing look the same in a list. */
function plain(name: string): string {
  return name.normalize().trim().replace(/\s+/g, ' ').toLowerCase();
}

/**
 * Refuses a name that the list already has, as a fault of the field `name`. The list is read anew,
 * so a retry after a lost answer does not create a second one either.
 * @param present The name that the thing has now, which it may keep.
 */
export async function requireFreeName(
  list: keyof typeof NAMED,
  name: string,
  present?: string,
): Promise<void> {
  if (present !== undefined && plain(name) === plain(present)) return;
  if (await someRow(list, (row) => plain(row.name) === plain(name))) {
    throw taken('name', `is already the name of another ${NAMED[list]}`);
  }
}

/** An endpoint is known by its URL. A second one would get each event twice. */
export async function requireFreeUrl(url: string, present?: string): Promise<void> {
  if (url !== present && (await someRow('GET /v1/webhooks', (row) => row.url === url))) {
    throw taken('url', 'is already the URL of another endpoint');
  }
}

async function someRow<R extends List>(
  list: R,
  matches: (row: Answer<R>['data'][number]) => boolean,
): Promise<boolean> {
  let after: string | undefined;
  do {
    const page = await api<List>(list, { query: { after, limit: 100 } });
    if (page.data.some(matches)) return true;
    after = page.nextCursor ?? undefined;
  } while (after);
  return false;
}

function taken(field: string, message: string): ApiError {
  const details: ErrorReport['details'] = { fields: [{ field, message }] };
  return new ApiError(400, `This ${message}.`, { details } as ErrorReport);
}
