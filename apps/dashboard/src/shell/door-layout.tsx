import { Card, Stack, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { Brand } from './brand.js';

/** The layout of the pages that need no session. */
export function DoorLayout({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Stack component="main" align="center" gap="lg" maw="27rem" mx="auto" px="md" py="12vh">
      <title>{`${title} · Quillgate`}</title>
      <Brand />
      <Card w="100%" padding="xl" shadow="xs">
        <Title order={1} mb="md">
          {title}
        </Title>
        {children}
      </Card>
    </Stack>
  );
}
