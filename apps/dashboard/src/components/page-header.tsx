import { Anchor, Box, Group, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';

interface Props {
  /** Also used as the browser tab's title. */
  title: string;
  description?: ReactNode;
  /** The list that a detail page belongs to. */
  back?: { to: string; label: string };
  /** The page's actions. */
  children?: ReactNode;
}

export function PageHeader({ title, description, back, children }: Props): ReactNode {
  return (
    <Group justify="space-between" align="flex-end" mb="lg">
      <title>{`${title} · Quillgate`}</title>
      <Box flex="1 1 18rem" miw={0}>
        {back && (
          <Anchor component={Link} to={back.to} fz="sm" display="inline-block" mb={4}>
            <span aria-hidden>← </span>
            {back.label}
          </Anchor>
        )}
        <Title order={1}>{title}</Title>
        {description && (
          <Text component="div" c="dimmed" mt={4} maw="46rem">
            {description}
          </Text>
        )}
      </Box>
      {children && <Group gap="xs">{children}</Group>}
    </Group>
  );
}
