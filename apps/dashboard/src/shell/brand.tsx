import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import logo from '../theme/logo.svg';

export function Brand(): ReactNode {
  return (
    <Group gap={10} wrap="nowrap">
      <img src={logo} alt="" width={28} height={28} />
      <Text component="span" fw={650} fz="lg">
        Quillgate
      </Text>
    </Group>
  );
}
