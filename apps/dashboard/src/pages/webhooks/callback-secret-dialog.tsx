import { Code, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useApi } from '../../api/hooks.js';
import { CopyButton } from '../../components/copy-button.js';
import { Dialog } from '../../components/dialog.js';
import { QueryState } from '../../components/query-state.js';

export function CallbackSecretDialog({ onClose }: { onClose: () => void }): ReactNode {
  const settings = useApi('GET /v1/settings');
  return (
    <Dialog title="The callback secret" size="lg" onClose={onClose}>
      <QueryState query={settings}>
        {({ callbackSecret }) => (
          <Stack>
            Every callback of this workspace is signed with it, by the Standard Webhooks scheme.
            <Code fz="sm" p="sm" style={{ userSelect: 'all', overflowWrap: 'anywhere' }}>
              {callbackSecret}
            </Code>
            <Group justify="flex-end">
              <CopyButton value={callbackSecret} />
            </Group>
          </Stack>
        )}
      </QueryState>
    </Dialog>
  );
}
