import { Code, Group, Stack, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { CopyButton } from '../../components/copy-button.js';
import { FinePrint } from '../../components/fine-print.js';
import { useSession } from '../../session/use-session.js';
import { curlLine, type Options } from './curl-line.js';

interface Props {
  path: string;
  fileName: string;
  options: Options;
}

export function CurlExample({ path, fileName, options }: Props): ReactNode {
  const line = curlLine(useSession().publicUrl.replace(/\/$/, '') + path, fileName, options);
  return (
    <Stack gap="xs" mt="xs">
      <Group justify="space-between" gap="xs">
        <div>
          <Title order={3}>The same with curl</Title>
          <FinePrint>Set KEY to one of your API keys.</FinePrint>
        </div>
        <CopyButton value={line} />
      </Group>
      <Code block style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
        {line}
      </Code>
    </Stack>
  );
}
