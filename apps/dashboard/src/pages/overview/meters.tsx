import { Box, Card, Group, Progress, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { QuotaUse } from '#dashboard-routes';
import { formatFileSize } from '../../components/file-size.js';
import { formatDuration } from '../../components/time.js';

const NEARLY_FULL = 0.8;

type Use = QuotaUse & { meaning: string };

function formatOf(name: string): (amount: number) => string {
  if (name.endsWith('-age')) return formatDuration;
  return name.endsWith('-bytes') ? formatFileSize : (count) => count.toLocaleString('en');
}

export function Meters({ uses }: { uses: Use[] }): ReactNode {
  return (
    <Card>
      <Box className="columns" style={{ '--column-width': '16rem', gap: '1.25rem 2.5rem' }}>
        {uses.map((use) => (
          <Meter key={use.name} {...use} />
        ))}
      </Box>
    </Card>
  );
}

function Meter({ name, used, limit, meaning }: Use): ReactNode {
  const format = formatOf(name);
  const share = limit === null ? 0 : used >= limit ? 1 : used / limit;
  const color = share === 1 ? 'red' : share >= NEARLY_FULL ? 'yellow' : 'blue';
  return (
    <div role="group" aria-label={name}>
      <Group justify="space-between" gap={4}>
        <Text size="sm" fw={600}>
          {name}
        </Text>
        <Text size="sm">
          {format(used) + (limit === null ? ', no limit' : ` of ${format(limit)}`)}
        </Text>
      </Group>
      <Progress aria-hidden value={share * 100} color={color} my={6} />
      <Text size="xs" c="dimmed">
        {meaning}
      </Text>
    </div>
  );
}
