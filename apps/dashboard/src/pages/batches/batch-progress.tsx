import { Box, Progress } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Batch } from '#api-types';
import { FinePrint } from '../../components/fine-print.js';
import { StatusBadge, TONE_COLORS } from '../../components/status-badge.js';
import { STATE_TONES } from '../signatures/signature-state.js';

type Unsigned = 'failed' | 'expired' | 'cancelled';

/** The members that ended unsigned, the worst kind first. The API's `failed` counts them all. */
function unsignedOf({ failed, expired, cancelled }: Batch): [Unsigned, number][] {
  const counts = { failed: failed - expired - cancelled, expired, cancelled };
  return (Object.entries(counts) as [Unsigned, number][]).filter(([, count]) => count > 0);
}

/** Such as `2 of 5 signed, 1 cancelled, 2 waiting`. */
export function countsOf(batch: Batch): string {
  const { total, done, failed } = batch;
  const waiting = total - done - failed;
  return [
    `${done} of ${total} signed`,
    ...unsignedOf(batch).map(([state, count]) => `${count} ${state}`),
    ...(waiting > 0 ? [`${waiting} waiting`] : []),
  ].join(', ');
}

const WHOLLY = { failed: 'Failed', expired: 'Expired', cancelled: 'Cancelled' };
const PARTLY = {
  failed: 'Done, with failures',
  expired: 'Partly expired',
  cancelled: 'Partly cancelled',
};

export function BatchStatus({ batch }: { batch: Batch }): ReactNode {
  if (batch.status === 'WAIT_SIGN') return <StatusBadge tone="busy">In progress</StatusBadge>;
  const [worst] = unsignedOf(batch);
  if (!worst) return <StatusBadge tone="good">Done</StatusBadge>;
  const [state, count] = worst;
  if (count === batch.total)
    return <StatusBadge tone={STATE_TONES[state]}>{WHOLLY[state]}</StatusBadge>;
  return (
    <StatusBadge tone={state === 'cancelled' ? 'neutral' : 'warning'}>{PARTLY[state]}</StatusBadge>
  );
}

export function BatchProgress({ batch }: { batch: Batch }): ReactNode {
  const { total, done, reused } = batch;
  return (
    <Box miw="min(12rem, 100%)">
      <Progress.Root aria-hidden mb={6}>
        {[['DONE', done] as const, ...unsignedOf(batch)].map(([state, count]) => (
          <Progress.Section
            key={state}
            withAria={false}
            color={TONE_COLORS[STATE_TONES[state]]}
            value={(100 * count) / total}
          />
        ))}
      </Progress.Root>
      <FinePrint>
        {countsOf(batch)}
        {reused > 0 && ` (${reused} reused)`}
      </FinePrint>
    </Box>
  );
}
