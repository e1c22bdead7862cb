import { Code, Group, Stack, Title } from '@mantine/core';
import { randomId } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { CopyButton } from '../../components/copy-button.js';
import { FinePrint } from '../../components/fine-print.js';
import { useSession } from '../../session/use-session.js';
import { curlLine, type Options, signingLines } from './curl-line.js';

interface Props {
  path: string;
  /** Several go into one container. */
  fileName: string | string[];
  options: Options;
  /** When signing: the name of the output file. */
  output?: string;
}

/**
 * The signing commands include a reference, so running them again does not sign twice. A new React
 * `key` generates a new reference.
 */
export function CurlExample({ path, fileName, options, output }: Props): ReactNode {
  const url = useSession().publicUrl.replace(/\/$/, '') + path;
  const [reference] = useState(() => randomId('try-'));
  const line = output
    ? signingLines(url, fileName, { ...options, reference }, output)
    : curlLine(url, fileName, options);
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
