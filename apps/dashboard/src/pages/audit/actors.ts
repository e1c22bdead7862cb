import type { AuditActor } from '#api-types';

/** Select labels by `actorId`, people first. The end of the id tells equal names apart. */
export function actorLabels(actors: AuditActor[] = []): Record<string, string> {
  const labelOf = ({ type, name }: AuditActor): string =>
    type === 'apiKey' ? `API key: ${name}` : name;
  const counts = new Map<string, number>();
  for (const label of actors.map(labelOf)) counts.set(label, (counts.get(label) ?? 0) + 1);
  const sorted = actors.toSorted(
    (a, b) =>
      Number(a.type === 'apiKey') - Number(b.type === 'apiKey') || a.name.localeCompare(b.name),
  );
  return Object.fromEntries(
    sorted.map((actor) => {
      const [id, label] = [actor.id ?? 'operator', labelOf(actor)];
      return [id, counts.get(label) === 1 ? label : `${label} (…${id.slice(-4)})`];
    }),
  );
}
