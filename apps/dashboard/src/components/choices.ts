/** Builds a select's options from a map of values to labels. The "no choice" option comes first. */
export function choices(
  labels: Record<string, string>,
  none?: string,
): { value: string; label: string }[] {
  const all = none === undefined ? labels : { '': none, ...labels };
  return Object.entries(all).map(([value, label]) => ({ value, label }));
}

export function namesById(rows: { id: string; name: string }[]): Record<string, string> {
  return Object.fromEntries(rows.map(({ id, name }) => [id, name]));
}
