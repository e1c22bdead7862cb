import { Code, Group, Stack, Title } from '@mantine/core';
import { randomId } from '@mantine/hooks';
import { type ReactNode, useMemo } from 'react';
import { CopyButton } from '../../components/copy-button.js';
import { FinePrint } from '../../components/fine-print.js';
import { useSession } from '../../session/use-session.js';
import { curlLine, type Options, signingLines } from './curl-line.js';

interface Props {
  path: string;
  fileName: string;
  options: Options;
  /** For a signature: the file to save it as. */
  output?: string;
}

export function CurlExample({ path, fileName, options, output }: Props): ReactNode {
  const url = useSession().publicUrl.replace(/\/$/, '') + path;
  const request = curlLine(url, fileName, options);
  // One reference for each request, so that running it again signs nothing twice.
  const line = useMemo(
    () =>
      output
        ? signingLines(url, fileName, { ...options, reference: randomId('try-') }, output)
        : request,
    [request, output],
  );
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
