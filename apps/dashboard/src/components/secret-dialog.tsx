import { Alert, Button, Code, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { CopyButton } from './copy-button.js';
import { Dialog } from './dialog.js';

interface Props {
  title: string;
  secret: string;
  onClose: () => void;
  /** What to do with it. */
  children?: ReactNode;
}

/** For what the service shows only once. A stray click beside it does not close it. */
export function SecretDialog({ title, secret, onClose, children }: Props): ReactNode {
  return (
    <Dialog title={title} onClose={onClose} closeOnClickOutside={false} size="lg">
      <Stack>
        {children && <div>{children}</div>}
        <Code fz="sm" p="sm" data-secret style={{ userSelect: 'all', overflowWrap: 'anywhere' }}>
          {secret}
        </Code>
        <Alert color="yellow" p="sm">
          Copy it now. It will not be shown again.
        </Alert>
        <Group justify="flex-end" gap="xs">
          <CopyButton value={secret} />
          <Button onClick={onClose}>Done</Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
