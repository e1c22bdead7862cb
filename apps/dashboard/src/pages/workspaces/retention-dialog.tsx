import { List, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Erasure, RetentionForecast } from '#dashboard-routes';
import { ConfirmDialog } from '../../components/confirm-dialog.js';
import { Time } from '../../components/time.js';

const NOUNS: Record<Erasure['kind'], [one: string, several: string]> = {
  signatures: ['signature’s document and signed file', 'signatures’ documents and signed files'],
  uploads: ['upload', 'uploads'],
  verifications: ['verification report', 'verification reports'],
  signingRequests: [
    'signing request, with its files and evidence',
    'signing requests, with their files and evidence',
  ],
};

export function formatDays(days: number): string {
  return days === 1 ? 'a day' : `${days.toLocaleString('en')} days`;
}

interface Props {
  forecast: RetentionForecast;
  save: () => Promise<unknown>;
  onSaved: () => void;
  onClose: () => void;
}

export function RetentionDialog({ forecast, save, onSaved, onClose }: Props): ReactNode {
  return (
    <ConfirmDialog
      title="Shorten the retention?"
      confirm="Shorten it"
      danger
      action={save}
      onSuccess={onSaved}
      onClose={onClose}
    >
      <Stack gap="sm">
        {forecast.documents && <Loss of="documents older than" {...forecast.documents} />}
        {forecast.requests && <Loss of="requests that have been over for" {...forecast.requests} />}
        <Text>Until then, raising it again undoes this.</Text>
      </Stack>
    </ConfirmDialog>
  );
}

function Loss(props: NonNullable<RetentionForecast['documents']> & { of: string }): ReactNode {
  const { of, days, effectiveAt } = props;
  const erasures = props.erasures.filter(({ count }) => count > 0);
  return (
    <div>
      <Text>
        From{' '}
        <b>
          <Time value={effectiveAt} />
        </b>
        , {of} {formatDays(days)} are erased for good.{' '}
        {erasures.length > 0
          ? 'Of what is stored now, this is then gone:'
          : 'Nothing that is stored now is that old by then.'}
      </Text>
      <List mt={4} size="sm">
        {erasures.map(({ kind, count, isMore }) => (
          <List.Item key={kind}>
            <b>
              {isMore && 'More than '}
              {count.toLocaleString('en')}
            </b>{' '}
            {NOUNS[kind][count === 1 ? 0 : 1]}
          </List.Item>
        ))}
      </List>
    </div>
  );
}
