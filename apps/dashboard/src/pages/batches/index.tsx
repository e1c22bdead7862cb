import type { ReactNode } from 'react';
import type { Batch } from '#api-types';
import { useList } from '../../api/hooks.js';
import { type Column, PagedTable } from '../../components/data-table.js';
import { PageHeader } from '../../components/page-header.js';
import { EmptyState } from '../../components/query-state.js';
import { IdLink } from '../../components/text-link.js';
import { Time } from '../../components/time.js';
import { BatchProgress, BatchStatus } from './batch-progress.js';

const COLUMNS: Column<Batch>[] = [
  {
    header: 'Batch',
    cell: ({ id }) => <IdLink to={`/batches/${id}`} id={id} />,
  },
  { header: 'Status', cell: (batch) => <BatchStatus batch={batch} /> },
  { header: 'Progress', cell: (batch) => <BatchProgress batch={batch} /> },
  { header: 'Accepted', cell: ({ createdAt }) => <Time value={createdAt} /> },
];

export default function Batches(): ReactNode {
  const list = useList('GET /v1/signature-batches', undefined, {
    refresh: (rows) => (rows.some(({ status }) => status === 'WAIT_SIGN') ? 2000 : 15_000),
  });
  return (
    <>
      <PageHeader
        title="Batches"
        description="Documents that were sent in one request. Each is signed, or fails, on its own."
      />
      <PagedTable
        label="Batches"
        list={list}
        columns={COLUMNS}
        empty={
          <EmptyState title="No batches yet">
            Send several documents to POST /v1/signature-batches, and follow them here.
          </EmptyState>
        }
      />
    </>
  );
}
