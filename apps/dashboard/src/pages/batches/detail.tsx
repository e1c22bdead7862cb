import { Button, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate, useParams } from 'react-router';
import { api, download } from '../../api/call.js';
import { useAction, useApi } from '../../api/hooks.js';
import { Facts } from '../../components/facts.js';
import {
  FilterBar,
  NoMatches,
  SearchFilter,
  SelectFilter,
  useFilters,
} from '../../components/filters.js';
import { Mono } from '../../components/fine-print.js';
import { PageHeader } from '../../components/page-header.js';
import { EmptyState, QueryState } from '../../components/query-state.js';
import { Time } from '../../components/time.js';
import { Section } from '../../components/section.js';
import { TitledCard } from '../../components/titled-card.js';
import { useDialog } from '../../components/use-dialog.js';
import { useItsWorkspace } from '../../session/use-its-workspace.js';
import { useSession } from '../../session/use-session.js';
import { RetryDialog } from '../signatures/retry-dialog.js';
import { queryOf, STATES } from '../signatures/signature-state.js';
import { SignatureTable } from '../signatures/signature-table.js';
import { useDeeds } from '../signatures/use-deeds.js';
import { BatchProgress, BatchStatus } from './batch-progress.js';
import { CancelDialog } from './cancel-dialog.js';

export default function BatchDetail(): ReactNode {
  const id = useParams().id!;
  const { canEdit } = useSession();
  const dialog = useDialog();
  const navigate = useNavigate();
  const query = useItsWorkspace(
    id,
    useApi(
      'GET /v1/signature-batches/{id}',
      { id },
      { refresh: ({ status }) => status === 'WAIT_SIGN' && 2000 },
    ),
  );
  const save = useAction(() =>
    download('GET /v1/signature-batches/{id}/content', { id }, `${id}.zip`),
  );
  const { get, isFiltered } = useFilters();
  const deeds = useDeeds(id, query.data?.cancelled ? `${query.data.cancelled}` : undefined);
  const cancelled = deeds.of('signature_batch.cancelled');
  const cancel = <CancelDialog id={id} onClose={dialog.close} />;
  const retry = (
    <RetryDialog
      title="Retry what expired?"
      retry={(body) => api('POST /v1/signature-batches/{id}/retry', { id, body })}
      onRetried={(newId) => void navigate(`/batches/${newId}`)}
      onClose={dialog.close}
    >
      Its expired signatures join the queue again as a new batch, with the same documents and
      options. Those that failed in another way do not.
    </RetryDialog>
  );

  return (
    <>
      <PageHeader
        title="Batch"
        back={{ to: '/batches', label: 'Batches' }}
        description={
          <Group gap="xs">
            {query.data && <BatchStatus batch={query.data} />}
            <Mono>{id}</Mono>
          </Group>
        }
      >
        {canEdit && query.data?.status === 'WAIT_SIGN' && (
          <Button variant="default" onClick={() => dialog.show(cancel)}>
            Cancel batch
          </Button>
        )}
        {canEdit && query.data && query.data.expired > 0 && (
          <Button variant="default" onClick={() => dialog.show(retry)}>
            Retry expired
          </Button>
        )}
        {query.data?.status === 'DONE' && query.data.done > 0 && (
          <Button loading={save.isPending} onClick={() => save.mutate()}>
            Download ZIP
          </Button>
        )}
      </PageHeader>
      <QueryState query={query}>
        {(batch) => (
          <>
            <TitledCard title="Progress">
              <Stack>
                <BatchProgress batch={batch} />
                <Facts
                  of={{
                    Accepted: <Time value={batch.createdAt} seconds />,
                    Cancelled: cancelled && (
                      <>
                        <Time value={cancelled.at} seconds />, {cancelled.by}
                      </>
                    ),
                    Ended: batch.completedAt && <Time value={batch.completedAt} seconds />,
                  }}
                />
              </Stack>
            </TitledCard>
            <Section title="Its signatures">
              <FilterBar>
                <SearchFilter
                  name="search"
                  label="Reference or id"
                  placeholder="Or a reference's start"
                />
                <SelectFilter name="status" label="Status" labels={STATES} />
              </FilterBar>
              <SignatureTable
                query={{ batchId: id, search: get('search'), ...queryOf(get('status')) }}
                empty={
                  isFiltered ? (
                    <NoMatches />
                  ) : (
                    <EmptyState title="No signatures">They have been deleted.</EmptyState>
                  )
                }
              />
            </Section>
          </>
        )}
      </QueryState>
      {dialog.current}
    </>
  );
}
