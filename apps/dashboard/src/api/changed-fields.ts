import { labelOf } from './field-labels.js';

/** What differs between two states of a resource, in a person's words. */
export interface ChangedField {
  label: string;
  /** Both are absent for a value that is secret, or that says nothing to a person. */
  before?: string;
  now?: string;
}

/** These move by themselves, or follow from other fields. */
const NOT_EDITED =
  /^(etag|status|stalled|evidence|effectiveLimits|disabledReason|failingSince|deliveryError|declineReason|trustService|qualification|csr)$|At$/;
const NOT_SHOWN = /[sS]ecret|Id$|^(logo|image|certificates|trustedRoots)$/;
const MAX_SHOWN = 120;

type Fields = Record<string, unknown>;

export function changedFields(seen: object, current: object, parent = ''): ChangedField[] {
  const names = Object.keys({ ...seen, ...current }).filter((name) => !NOT_EDITED.test(name));
  return names.flatMap((name) => {
    const [old, value] = [(seen as Fields)[name], (current as Fields)[name]];
    if (isGroup(old) && isGroup(value)) return changedFields(old, value, `${parent}${name}.`);
    if (editedPartOf(old) === editedPartOf(value)) return [];
    const label = labelOf(parent + name);
    const [before, now] = [textOf(old), textOf(value)];
    const isTelling = before && now && before !== now && !NOT_SHOWN.test(name);
    return isTelling ? { label, before, now } : { label };
  });
}

/** Leaves out what the person did not touch, so that someone else's change to it stays. */
export function editsIn(body: object, seen: object): object {
  const json = (value: unknown): string =>
    JSON.stringify(value ?? null, (_, each: unknown) =>
      isGroup(each)
        ? Object.fromEntries(
            Object.keys(each)
              .sort()
              .map((key) => [key, each[key]]),
          )
        : each,
    );
  return Object.fromEntries(
    Object.entries(body).filter(([name, value]) => json(value) !== json((seen as Fields)[name])),
  );
}

function isGroup(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A save gives the parts of a list new ids. */
function editedPartOf(value: unknown): string {
  return JSON.stringify(value ?? null, (name, each: unknown) =>
    name === 'id' || NOT_EDITED.test(name) ? undefined : each,
  );
}

function textOf(value: unknown): string | undefined {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (isGroup(value)) {
    const { name, email } = value as { name?: string; email?: string };
    return email ? `${name} (${email})` : name;
  }
  const parts = Array.isArray(value) ? value.map(textOf) : [`${(value as string | null) ?? ''}`];
  if (parts.includes(undefined)) return undefined;
  const text = parts.join(', ') || 'Not set';
  return text.length > MAX_SHOWN ? undefined : text;
}
