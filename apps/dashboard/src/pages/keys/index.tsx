import type { ReactNode } from 'react';
import type { ApiKey } from '#api-types';
import { useList } from '../../api/hooks.js';
import { CreateButton } from '../../components/create-button.js';
import { type Column, PagedTable } from '../../components/data-table.js';
import { FinePrint, Mono } from '../../components/fine-print.js';
import { PageHeader } from '../../components/page-header.js';
import { EmptyState } from '../../components/query-state.js';
import { RowName } from '../../components/row-name.js';
import { formatDuration, Time } from '../../components/time.js';
import { useDialog } from '../../components/use-dialog.js';
import { useSession } from '../../session/use-session.js';
import { LANES } from '../signatures/wording.js';
import { KeyActions } from './key-actions.js';
import { NewKeyDialog } from './key-dialogs.js';
import { DEFAULT_SECONDS } from './time-in-queue.js';

const COLUMNS: Column<ApiKey>[] = [
  {
    header: 'Name',
    cell: ({ name, role, createdAt }) => (
      <>
        <RowName name={name} mark={role === 'admin' && 'Admin'} />
        <FinePrint>
          Created <Time value={createdAt} />
        </FinePrint>
      </>
    ),
  },
  {
    header: 'Secret',
    cell: ({ secretHint, oldSecretExpiresAt }) => (
      <>
        <Mono>qgw_…{secretHint}</Mono>
        {oldSecretExpiresAt && (
          <FinePrint>
            The old one works until <Time value={oldSecretExpiresAt} />
          </FinePrint>
        )}
      </>
    ),
  },
  {
    header: 'Delivery',
    cell: ({ priority, asyncDefault, expiresSecondsDefault }) => (
      <>
        {LANES[priority]}
        {asyncDefault && ', always asynchronous'}
        <FinePrint>
          Up to {formatDuration(expiresSecondsDefault ?? DEFAULT_SECONDS[priority])} in the queue
        </FinePrint>
      </>
    ),
  },
];

const ACTIONS: Column<ApiKey> = {
  header: 'Actions',
  actions: true,
  cell: (key) => <KeyActions apiKey={key} />,
};

export default function Keys(): ReactNode {
  const { canEdit } = useSession();
  const list = useList('GET /v1/api-keys');
  const dialog = useDialog();
  return (
    <>
      <PageHeader
        title="API keys"
        description={
          canEdit
            ? 'Give each integration its own key, and set how its signatures are delivered.'
            : "The keys of this workspace's integrations. Owners and admins can change them."
        }
      >
        <CreateButton onClick={() => dialog.show(<NewKeyDialog dialog={dialog} />)}>
          Create key
        </CreateButton>
      </PageHeader>
      <PagedTable
        label="API keys"
        list={list}
        columns={canEdit ? [...COLUMNS, ACTIONS] : COLUMNS}
        empty={
          <EmptyState title="No API keys">An integration needs one to call the API.</EmptyState>
        }
      />
      {dialog.current}
    </>
  );
}
