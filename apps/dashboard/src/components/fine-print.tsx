import { Text } from '@mantine/core';
import type { ReactNode } from 'react';

/** A secondary line of dimmed text. */
export function FinePrint({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text component="div" size="xs" c="dimmed" mt={2}>
      {children}
    </Text>
  );
}

/** An id or a hash. */
export function Mono({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text span ff="monospace" fz="xs" style={{ overflowWrap: 'anywhere' }}>
      {children}
    </Text>
  );
}
