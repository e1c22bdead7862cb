import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';

export const TONE_COLORS = {
  good: 'green',
  busy: 'blue',
  warning: 'yellow',
  bad: 'red',
  neutral: 'gray',
};
type Tone = keyof typeof TONE_COLORS;

export function StatusBadge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <Badge color={TONE_COLORS[tone]} fz="xs" h={22} px={8} miw="max-content">
      {children}
    </Badge>
  );
}
