import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';

const COLORS = { good: 'green', busy: 'blue', warning: 'yellow', bad: 'red', neutral: 'gray' };
type Tone = keyof typeof COLORS;

export function StatusBadge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <Badge color={COLORS[tone]} fz="xs" h={22} px={8} miw="max-content">
      {children}
    </Badge>
  );
}
