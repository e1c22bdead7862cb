import { Button } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useSession } from '../session/use-session.js';

/** A list's main action, shown only to members who are allowed to use it. */
export function CreateButton(props: { onClick: () => void; children: ReactNode }): ReactNode {
  return (
    useSession().canEdit && <Button leftSection={<IconPlus size={16} aria-hidden />} {...props} />
  );
}
