import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { StatusBadge } from './status-badge.js';

/** A row's name, with an optional badge such as "Default". */
export function RowName({ name, mark }: { name: string; mark?: string | false }): ReactNode {
  return (
    <Group gap="0.125rem 0.5rem">
      <Text inherit fw={500}>
        {name}
      </Text>
      {mark && <StatusBadge tone="neutral">{mark}</StatusBadge>}
    </Group>
  );
}
