import { Box, Button, Card, Center, Group, Progress, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { LimitUse } from '#dashboard-routes';
import { formatFileSize } from '../../components/file-size.js';
import { formatDuration } from '../../components/time.js';

/** Shown even while unused. */
const MAIN = [
  'sign-key',
  'sign-org',
  'sign-concurrent',
  'backlog',
  'backlog-age',
  'bulk-backlog',
  'storage-bytes',
];
const NEARLY_FULL = 0.8;

const QUOTAS: Record<string, string> = {
  'sign-concurrent': 'Signing calls open at once',
  backlog: 'Interactive signatures waiting',
  'backlog-age': 'Oldest interactive signature',
  'bulk-backlog': 'Bulk signatures waiting',
  'bulk-backlog-age': 'Oldest bulk signature',
  'storage-bytes': 'Content stored and not yet erased',
};

function meaningOf({ name, apiKey }: LimitUse): string {
  const window = name.endsWith('-burst') ? 'second' : 'minute';
  const scope = /-org(-burst)?$/.test(name) ? 'all keys' : (apiKey?.name ?? 'each key');
  return QUOTAS[name] ?? `Calls a ${window}: ${scope}`;
}

function formatOf(name: string): (amount: number) => string {
  if (name.endsWith('-age')) return formatDuration;
  return name.endsWith('-bytes') ? formatFileSize : (count) => count.toLocaleString('en');
}

export function Limits({ limits }: { limits: LimitUse[] }): ReactNode {
  const [showsAll, { toggle }] = useDisclosure();
  // One-second windows come and go between refreshes, which would make the page jump.
  const notable = limits.filter(
    ({ name, used }) => MAIN.includes(name) || (used > 0 && !name.endsWith('-burst')),
  );
  return (
    <>
      <Card>
        <Box className="columns" style={{ '--column-width': '16rem', gap: '1.25rem 2.5rem' }}>
          {(showsAll ? limits : notable).map((use) => (
            <Meter key={use.name} use={use} />
          ))}
        </Box>
      </Card>
      <Center mt="md">
        <Button variant="default" onClick={toggle} aria-expanded={showsAll}>
          {showsAll ? 'Show fewer' : `Show all ${limits.length} limits`}
        </Button>
      </Center>
    </>
  );
}

function Meter({ use }: { use: LimitUse }): ReactNode {
  const { name, used, limit } = use;
  const format = formatOf(name);
  const share = used >= limit ? 1 : used / limit;
  const color = share === 1 ? 'red' : share >= NEARLY_FULL ? 'yellow' : 'blue';
  return (
    <div role="group" aria-label={name}>
      <Group justify="space-between" gap={4}>
        <Text size="sm" fw={600}>
          {name}
        </Text>
        <Text size="sm">
          {format(used)} of {format(limit)}
        </Text>
      </Group>
      <Progress aria-hidden value={share * 100} color={color} my={6} />
      <Text size="xs" c="dimmed">
        {meaningOf(use)}
      </Text>
    </div>
  );
}
