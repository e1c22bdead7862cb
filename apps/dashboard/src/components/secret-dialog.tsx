import { Alert, Button, Code, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { CopyButton } from './copy-button.js';
import { Dialog } from './dialog.js';

interface Props {
  title: string;
  secret: string;
  onClose: () => void;
  /** Tells the user what to do with the secret. */
  children?: ReactNode;
}

/** Shows a secret that the service reveals only once. Only Done closes it, and Enter copies. */
export function SecretDialog({ title, secret, onClose, children }: Props): ReactNode {
  return (
    <Dialog title={title} onClose={onClose} isHeld withCloseButton={false} size="lg">
      <Stack>
        {children && <div>{children}</div>}
        <Code
          fz="sm"
          p="sm"
          data-secret
          style={{ userSelect: 'all', overflowWrap: 'anywhere', whiteSpace: 'pre-wrap' }}
        >
          {secret}
        </Code>
        <Alert color="yellow" p="sm">
          Copy it now. It will not be shown again.
        </Alert>
        <Group justify="flex-end" gap="xs">
          <CopyButton value={secret} data-autofocus />
          <Button onClick={onClose}>Done</Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
