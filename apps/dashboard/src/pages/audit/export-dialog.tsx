import { Button, Code, Group, Stack, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { download } from '../../api/call.js';
import { useAction, useApi } from '../../api/hooks.js';
import { Dialog } from '../../components/dialog.js';
import { QueryState } from '../../components/query-state.js';

const FILES = {
  'audit-head.json': ['GET /v1/audit-events/head', '1. Download the head'],
  'audit.jsonl': ['GET /v1/audit-events/export', '2. Download the log'],
} as const;

function SaveButton({ file }: { file: keyof typeof FILES }): ReactNode {
  const [route, label] = FILES[file];
  const save = useAction(() => download(route, {}, file));
  return (
    <Button
      variant="default"
      leftSection={<IconDownload size={16} aria-hidden />}
      loading={save.isPending}
      onClick={() => save.mutate()}
    >
      {label}
    </Button>
  );
}

export function ExportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const key = useApi('GET /v1/audit-events/key');
  return (
    <Dialog title="Export the audit log" onClose={onClose}>
      <Stack>
        <Text>
          The export has every event, whatever the filters. The head is a small signed file that
          proves later that none of them was changed or removed. Download it first, and keep it.
        </Text>
        <Group>
          <SaveButton file="audit-head.json" />
          <SaveButton file="audit.jsonl" />
        </Group>
        <Text>Anyone can check the two files offline. The key is this installation’s.</Text>
        <QueryState query={key}>
          {({ fingerprint }) => (
            <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
              {`quillgate audit verify audit.jsonl --head audit-head.json --key ${fingerprint}`}
            </Code>
          )}
        </QueryState>
      </Stack>
    </Dialog>
  );
}
