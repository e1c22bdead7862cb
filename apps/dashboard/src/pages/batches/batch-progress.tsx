import { Box, Progress } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Batch } from '#api-types';
import { FinePrint } from '../../components/fine-print.js';
import { StatusBadge } from '../../components/status-badge.js';

export function BatchStatus({ batch: { status, failed } }: { batch: Batch }): ReactNode {
  if (status === 'WAIT_SIGN') return <StatusBadge tone="busy">In progress</StatusBadge>;
  if (failed > 0) return <StatusBadge tone="warning">Done, with failures</StatusBadge>;
  return <StatusBadge tone="good">Done</StatusBadge>;
}

export function BatchProgress({ batch }: { batch: Batch }): ReactNode {
  const { total, done, failed, reused } = batch;
  const counts = Object.entries({ failed, waiting: total - done - failed })
    .filter(([, count]) => count > 0)
    .map(([name, count]) => `${count} ${name}`);
  return (
    <Box miw="min(12rem, 100%)">
      <Progress.Root aria-hidden mb={6}>
        <Progress.Section withAria={false} color="green" value={(100 * done) / total} />
        <Progress.Section withAria={false} color="red" value={(100 * failed) / total} />
      </Progress.Root>
      <FinePrint>
        {[`${done} of ${total} signed`, ...counts].join(', ')}
        {reused > 0 && ` (${reused} reused)`}
      </FinePrint>
    </Box>
  );
}
