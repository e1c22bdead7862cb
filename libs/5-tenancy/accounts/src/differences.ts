import { isDeepStrictEqual } from 'node:util';
import { InvalidField } from '#errors';

/** The fields that are given and would change something, if there are any. */
export function differences<Changes extends object>(
  current: { [Name in keyof Changes]?: unknown },
  changes: Changes,
): Partial<Changes> | undefined {
  const entries = Object.entries(changes).filter(
    ([name, value]) =>
      value !== undefined && !isDeepStrictEqual(value, current[name as keyof Changes]),
  );
  return entries.length > 0 ? (Object.fromEntries(entries) as Partial<Changes>) : undefined;
}

/** A request may repeat read-only fields unchanged, so that GET, edit, PUT works. */
export function assertUnchanged(current: object, readOnly: object): void {
  const asJson = (value: object): object => JSON.parse(JSON.stringify(value)) as object;
  const [field] = Object.keys(differences(asJson(current), asJson(readOnly)) ?? {});
  if (field) throw new InvalidField(field, 'is read-only: leave it out, or send its current value');
}
