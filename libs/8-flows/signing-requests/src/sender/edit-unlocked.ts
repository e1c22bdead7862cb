import { Gone, WrongState } from '#errors';

/**
 * For an edit that is planned without a lock, and written only if the revision is still the same.
 * One that loses to another finds a new revision, or its files gone. `read` then runs again, so that
 * a failed precondition is reported as such.
 */
export async function editUnlocked<Stored, Result>(
  read: () => Promise<Stored>,
  edit: (before: Stored) => Promise<Result>,
): Promise<Result> {
  const before = await read();
  try {
    return await edit(before);
  } catch (error) {
    if (error instanceof WrongState || error instanceof Gone) await read();
    throw error;
  }
}
