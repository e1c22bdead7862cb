import { Timeline } from '@mantine/core';
import { IconCheck, IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Signature } from '#api-types';
import { FinePrint } from '../../components/fine-print.js';
import { formatDuration, Time } from '../../components/time.js';
import { DONE } from './wording.js';

function between(from: string, to: string): string {
  const ms = Math.max(0, Date.parse(to) - Date.parse(from));
  return ms < 1000 ? `${ms} ms` : formatDuration(ms / 1000);
}

export function SignatureTimeline({ signature }: { signature: Signature }): ReactNode {
  const { kind, createdAt, startedAt, completedAt, expiresAt, priority, error } = signature;
  const passed = <IconCheck size={13} stroke={3} aria-hidden />;
  const ending = error ? (error.name === 'CANCELLED' ? 'Cancelled' : 'Failed') : DONE[kind];
  return (
    <Timeline
      active={[startedAt, completedAt].filter(Boolean).length}
      bulletSize={22}
      lineWidth={2}
      fz="sm"
    >
      <Timeline.Item title="Accepted" bullet={passed}>
        <FinePrint>
          <Time value={createdAt} seconds />, into the {priority} lane
        </FinePrint>
      </Timeline.Item>
      {startedAt && (
        <Timeline.Item title="Started" bullet={passed}>
          <FinePrint>
            <Time value={startedAt} seconds />, after {between(createdAt, startedAt)} in the queue
          </FinePrint>
        </Timeline.Item>
      )}
      {completedAt ? (
        <Timeline.Item
          title={ending}
          color={error ? 'red' : 'green'}
          bullet={error ? <IconX size={13} stroke={3} aria-hidden /> : passed}
        >
          <FinePrint>
            <Time value={completedAt} seconds />, {between(createdAt, completedAt)} in all
          </FinePrint>
        </Timeline.Item>
      ) : (
        <Timeline.Item title={startedAt ? 'Not finished yet' : 'Not started yet'}>
          <FinePrint>
            It expires if it still waits on <Time value={expiresAt} seconds />
          </FinePrint>
        </Timeline.Item>
      )}
    </Timeline>
  );
}
