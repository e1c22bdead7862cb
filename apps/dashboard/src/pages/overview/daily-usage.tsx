import { Box, Button, Card, Group, Table, Text, Title, VisuallyHidden } from '@mantine/core';
import { lazy, type ReactNode, Suspense } from 'react';
import { Link } from 'react-router';
import type { Usage } from '#api-types';
import { EmptyState } from '../../components/query-state.js';

/** Its library weighs half as much as the rest of the dashboard. */
const UsageChart = lazy(() => import('./usage-chart.js'));

const DAY = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
const inFull = (count: number): string => count.toLocaleString('en');

export function DailyUsage({ usage }: { usage: Usage }): ReactNode {
  const days = usage.days.map((day) => ({ ...day, label: DAY.format(new Date(day.date)) }));
  if (usage.signatures + usage.verifications + usage.signingRequests === 0) {
    return (
      <EmptyState
        title={`Nothing was signed in the last ${days.length} days`}
        action={
          <Button component={Link} to="/try-it">
            Try it with a PDF
          </Button>
        }
      >
        Finished signatures are counted here, day by day.
      </EmptyState>
    );
  }

  const totals = {
    'Signed today': days.at(-1)?.signatures ?? 0,
    [`Signed in ${days.length} days`]: usage.signatures,
    [`Verified in ${days.length} days`]: usage.verifications,
    [`Requests sent in ${days.length} days`]: usage.signingRequests,
  };
  return (
    <Card component="section" aria-label="Signatures per day">
      <Group justify="space-between" align="flex-start" mb="lg">
        <div>
          <Title order={2}>Signatures per day</Title>
          <Text size="sm" c="dimmed">
            Finished signatures, by UTC day.
          </Text>
        </div>
        <Group component="dl" m={0} style={{ gap: '0.5rem 2rem' }}>
          {Object.entries(totals).map(([label, count]) => (
            <div key={label}>
              <Text component="dt" size="xs" c="dimmed">
                {label}
              </Text>
              <Text component="dd" fz={22} fw={650} lh={1.2}>
                {inFull(count)}
              </Text>
            </div>
          ))}
        </Group>
      </Group>
      {/* Hidden from screen readers, which get the table below instead. */}
      <Box h={190}>
        <Suspense>
          <UsageChart days={days} />
        </Suspense>
      </Box>
      <VisuallyHidden component="div">
        <Table
          data={{
            caption: 'Signatures per day',
            head: ['Day', 'Signatures'],
            body: days.map(({ label, signatures }) => [label, inFull(signatures)]),
          }}
        />
      </VisuallyHidden>
    </Card>
  );
}
