import { isDeepStrictEqual } from 'node:util';
import type { Revision } from '../revisions/revision.js';

/** The objects that `after` lists anew, or whose object stream it replaces. */
export function replacedObjects(before: Revision, after: Revision): number[] {
  const replaced = new Set<number>();
  for (const section of after.sections) {
    for (const number of section.numbers()) {
      if (isDeepStrictEqual(before.entry(number), after.entry(number))) continue;
      replaced.add(number);
      for (const member of before.openedContainer(number)?.numbers ?? []) replaced.add(member);
    }
  }
  return [...replaced];
}
