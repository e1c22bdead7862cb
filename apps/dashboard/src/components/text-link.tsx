import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';

export function TextLink({ to, children }: { to: string; children: ReactNode }): ReactNode {
  return (
    <Anchor component={Link} to={to} fw={500}>
      {children}
    </Anchor>
  );
}

/**
 * An id in a row's first column, kept on one line. It would otherwise be the first thing to wrap.
 */
export function IdLink({ to, id }: { to: string; id: string }): ReactNode {
  return (
    <Anchor component={Link} to={to} ff="monospace" fz="xs" style={{ whiteSpace: 'nowrap' }}>
      {id}
    </Anchor>
  );
}
