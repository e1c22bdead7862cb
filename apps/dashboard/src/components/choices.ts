/** A select's options from labels by value, after the one that stands for no choice. */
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
