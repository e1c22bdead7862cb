import { Card, Title } from '@mantine/core';
import type { ReactNode } from 'react';

export function TitledCard({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Card component="section" aria-label={title}>
      <Title order={2} mb="md">
        {title}
      </Title>
      {children}
    </Card>
  );
}
