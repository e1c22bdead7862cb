import { Group, Progress, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Lane } from '#dashboard-routes';
import { type Column, DataTable } from '../../components/data-table.js';
import { EmptyState } from '../../components/query-state.js';
import { StatusBadge } from '../../components/status-badge.js';
import { formatDuration } from '../../components/time.js';

const STATES = {
  running: <StatusBadge tone="good">Running</StatusBadge>,
  paused: <StatusBadge tone="warning">Paused</StatusBadge>,
  down: <StatusBadge tone="bad">Not answering</StatusBadge>,
  'no-worker': <StatusBadge tone="bad">No worker</StatusBadge>,
};

export function Lanes({ lanes }: { lanes: Lane[] }): ReactNode {
  if (lanes.length === 0) {
    return (
      <EmptyState title="Nothing is waiting">A lane appears with its first signature.</EmptyState>
    );
  }

  const longest = Math.max(1, ...lanes.map(({ waiting }) => waiting));
  const oldest = Math.max(1, ...lanes.map(({ oldestAgeSeconds }) => oldestAgeSeconds ?? 0));
  const columns: Column<Lane>[] = [
    {
      header: 'Lane',
      cell: ({ priority }) => (
        <Text size="sm" fw={600} tt="capitalize">
          {priority}
        </Text>
      ),
    },
    { header: 'Signer', cell: ({ signer }) => signer },
    { header: 'State', cell: ({ signerState }) => STATES[signerState] },
    {
      header: 'Waiting',
      cell: ({ waiting }) => <Bar share={waiting / longest}>{waiting.toLocaleString('en')}</Bar>,
    },
    {
      header: 'Oldest',
      cell: ({ oldestAgeSeconds: age }) => (
        <Bar share={(age ?? 0) / oldest}>{age === null ? 'None' : formatDuration(age)}</Bar>
      ),
    },
  ];
  const rows = lanes.map((lane) => ({ ...lane, id: `${lane.signer} ${lane.priority}` }));
  return <DataTable label="Lanes" columns={columns} rows={rows} />;
}

function Bar({ share, children }: { share: number; children: ReactNode }): ReactNode {
  return (
    <Group gap="xs" wrap="nowrap">
      <Progress aria-hidden value={share * 100} w="6rem" />
      <Text size="sm" flex="none">
        {children}
      </Text>
    </Group>
  );
}
