import type { ReactNode } from 'react';

const SHORT = new Intl.DateTimeFormat('en', {
  dateStyle: 'medium',
  timeStyle: 'short',
  hourCycle: 'h23',
});
const EXACT = new Intl.DateTimeFormat('en', {
  dateStyle: 'medium',
  timeStyle: 'medium',
  hourCycle: 'h23',
});

/** In the reader's time zone, with the API's own UTC value on hover. */
export function Time({ value, seconds }: { value: string; seconds?: boolean }): ReactNode {
  return (
    <time dateTime={value} title={value} style={{ whiteSpace: 'nowrap' }}>
      {(seconds ? EXACT : SHORT).format(new Date(value))}
    </time>
  );
}

const UNITS = [
  ['h', 3600, Infinity],
  ['min', 60, 60],
  ['s', 1, 60],
] as const;

/** Such as `45 s`, `2 min 5 s` or `3 h 20 min`. */
export function formatDuration(seconds: number): string {
  const parts = UNITS.slice(0, seconds < 3600 ? 3 : 2)
    .map(([unit, size, wrap]) => [Math.floor(seconds / size) % wrap, unit] as const)
    .filter(([count]) => count > 0);
  return parts.flat().join(' ') || '0 s';
}
