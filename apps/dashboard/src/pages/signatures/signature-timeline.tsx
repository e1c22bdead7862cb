import { Timeline } from '@mantine/core';
import { IconCheck, IconEraser, IconLockOpen, IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Signature } from '#api-types';
import { FinePrint } from '../../components/fine-print.js';
import { TONE_COLORS } from '../../components/status-badge.js';
import { formatDuration, Time } from '../../components/time.js';
import { STATE_TONES, stateOf } from './signature-state.js';
import { useDeeds } from './use-deeds.js';
import { stateLabelOf } from './wording.js';

function between(from: string, to: string): string {
  const ms = Math.max(0, Date.parse(to) - Date.parse(from));
  return ms < 1000 ? `${ms} ms` : formatDuration(ms / 1000);
}

export function SignatureTimeline({ signature }: { signature: Signature }): ReactNode {
  const { id, createdAt, startedAt, completedAt, expiresAt, erasedAt, priority, error } = signature;
  const state = stateOf(signature);
  const deeds = useDeeds(id, erasedAt ?? (state === 'cancelled' ? state : undefined));
  const cancelled = deeds.of('signature.cancelled');
  const erased = deeds.of('signature.erased');
  const released = deeds.of('signature.reference_released');
  const passed = <IconCheck size={13} stroke={3} aria-hidden />;
  return (
    <Timeline
      active={[startedAt, completedAt, erasedAt, released].filter(Boolean).length}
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
          title={`${stateLabelOf(signature)} ${cancelled?.by ?? ''}`}
          color={TONE_COLORS[STATE_TONES[state]]}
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
      {erasedAt && (
        <Timeline.Item
          title={`Content erased ${erased?.by ?? ''}`}
          color="gray"
          bullet={<IconEraser size={13} aria-hidden />}
        >
          <FinePrint>
            <Time value={erasedAt} seconds />
            {deeds.isKnown && !erased && '. No one is on record, as when its retention ends'}
          </FinePrint>
        </Timeline.Item>
      )}
      {released && (
        <Timeline.Item
          title={`Reference freed ${released.by}`}
          color="gray"
          bullet={<IconLockOpen size={13} aria-hidden />}
        >
          <FinePrint>
            <Time value={released.at} seconds />
          </FinePrint>
        </Timeline.Item>
      )}
    </Timeline>
  );
}
