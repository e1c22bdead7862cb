export { commonNameOf, quoted, shown } from '#data/names';

const MAX_LINES = 30;
/** For the signed files of a container. */
export const MAX_PARTS = 200;

/** One line for each item, up to a limit. The last line then says how many were left out. */
export function linesOf<Item>(
  items: Item[],
  line: (item: Item) => string,
  max = MAX_LINES,
): string | undefined {
  const lines = items.slice(0, max).map(line);
  if (items.length > max) lines.push(`And ${items.length - max} more.`);
  return lines.join('\n') || undefined;
}

export function timeOf(time: Date | string): string {
  return `${new Date(time).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
}

export function bytesOf(count: number): string {
  return `${count.toLocaleString('en')} ${count === 1 ? 'byte' : 'bytes'}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
