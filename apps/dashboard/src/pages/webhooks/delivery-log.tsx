import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { WebhookDelivery } from '#api-types';
import { useList } from '../../api/hooks.js';
import { type Column, PagedTable } from '../../components/data-table.js';
import {
  FilterBar,
  NoMatches,
  SearchFilter,
  SelectFilter,
  useFilters,
} from '../../components/filters.js';
import { FinePrint } from '../../components/fine-print.js';
import { StatusBadge } from '../../components/status-badge.js';
import { IdLink } from '../../components/text-link.js';
import { Time } from '../../components/time.js';
import { outcomeOf } from './attempts-dialog.js';
import { DeliveryActions } from './delivery-actions.js';

const STATUSES = { pending: 'Pending', delivered: 'Delivered', failed: 'Failed' };
const TONES = { pending: 'busy', delivered: 'good', failed: 'bad' } as const;

function pageOf({ type, subjectId }: WebhookDelivery): string {
  if (type.startsWith('credential.')) return '/credentials';
  return `/${type === 'signature_batch.completed' ? 'batches' : 'signatures'}/${subjectId}`;
}

const COLUMNS: Column<WebhookDelivery>[] = [
  {
    header: 'Event',
    cell: (delivery) => (
      <>
        <Text inherit fw={500}>
          {delivery.type}
        </Text>
        {delivery.type !== 'webhook.test' && (
          <IdLink to={pageOf(delivery)} id={delivery.subjectId} />
        )}
        <FinePrint>
          <Time value={delivery.createdAt} seconds />
        </FinePrint>
        {delivery.callbackUrl && <FinePrint>{delivery.callbackUrl}</FinePrint>}
      </>
    ),
  },
  {
    header: 'Status',
    cell: ({ status }) => <StatusBadge tone={TONES[status]}>{STATUSES[status]}</StatusBadge>,
  },
  {
    header: 'Last attempt',
    cell: ({ attempts, nextAttemptAt }) => (
      <>
        {attempts.length > 0 ? outcomeOf(attempts.at(-1)!) : 'None yet'}
        {nextAttemptAt && (
          <FinePrint>
            Next: <Time value={nextAttemptAt} seconds />
          </FinePrint>
        )}
      </>
    ),
  },
  { header: 'Actions', actions: true, cell: (row) => <DeliveryActions delivery={row} /> },
];

/** Lists an endpoint's deliveries or, without `webhookId`, the deliveries of callbacks. */
export function DeliveryLog({
  webhookId,
  empty,
}: {
  webhookId?: string;
  empty: ReactNode;
}): ReactNode {
  const { get, isFiltered } = useFilters();
  const query = { status: get('status') as WebhookDelivery['status'], subjectId: get('subjectId') };
  const request = { id: webhookId, query };
  const list = useList(
    webhookId ? 'GET /v1/webhooks/{id}/deliveries' : 'GET /v1/callback-deliveries',
    request,
    { refresh: (rows) => (rows.some(({ status }) => status === 'pending') ? 2000 : 15_000) },
  );
  return (
    <>
      {(isFiltered || !!list.data?.length || list.isPending) && (
        <FilterBar>
          <SearchFilter name="subjectId" label="Signature or batch" placeholder="Its id" />
          <SelectFilter name="status" label="Status" labels={STATUSES} />
        </FilterBar>
      )}
      <PagedTable
        label="Deliveries"
        list={list}
        columns={COLUMNS}
        empty={isFiltered ? <NoMatches /> : empty}
      />
    </>
  );
}
