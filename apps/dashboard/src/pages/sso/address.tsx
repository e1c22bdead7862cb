import { Group, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { CopyButton } from '../../components/copy-button.js';

export function Address(props: { label: string; description: string; value: string }): ReactNode {
  return (
    <Group align="flex-end" gap="xs">
      <TextInput {...props} readOnly variant="filled" flex="1 1 16rem" />
      <CopyButton value={props.value} />
    </Group>
  );
}
