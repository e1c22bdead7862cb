import type { ErrorReport } from '#api-types';
import { ApiError } from './api-error.js';
import { api } from './call.js';

const NAMED = {
  'GET /v1/api-keys': 'key',
  'GET /v1/workspaces': 'workspace',
  'GET /v1/templates': 'template',
  'GET /v1/signing-request-templates': 'template',
};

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
  let after: string | undefined;
  do {
    const page = await api(list, { query: { after, limit: 100 } });
    if (page.data.some((each) => plain(each.name) === plain(name))) {
      const message = `is already the name of another ${NAMED[list]}`;
      const details: ErrorReport['details'] = { fields: [{ field: 'name', message }] };
      throw new ApiError(400, `This ${message}.`, { details } as ErrorReport);
    }
    after = page.nextCursor ?? undefined;
  } while (after);
}
