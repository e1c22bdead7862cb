import type { ReactNode } from 'react';
import type { AuditEvent } from '#api-types';
import { useList } from '../../api/hooks.js';
import { namesById } from '../../components/choices.js';
import { type Column, PagedTable } from '../../components/data-table.js';
import { Facts } from '../../components/facts.js';
import {
  FilterBar,
  NoMatches,
  SearchFilter,
  SelectFilter,
  useFilters,
} from '../../components/filters.js';
import { FinePrint } from '../../components/fine-print.js';
import { PageHeader } from '../../components/page-header.js';
import { EmptyState } from '../../components/query-state.js';
import { RowName } from '../../components/row-name.js';
import { IdLink } from '../../components/text-link.js';
import { Time } from '../../components/time.js';
import { useSession } from '../../session/use-session.js';
import { ACTION_LABELS, labelOf } from './actions.js';

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join(', ') || 'none';
  if (value === null) return 'none';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function Changes({ changes }: Pick<AuditEvent, 'changes'>): ReactNode {
  const texts = Object.entries(changes).map(([name, value]) => [name, textOf(value)] as const);
  return texts.length > 0 ? <Facts dense of={Object.fromEntries(texts)} /> : 'None';
}

function AuditLog(): ReactNode {
  const { workspaces } = useSession();
  const names = namesById(workspaces);
  const { get, isFiltered } = useFilters();
  const query = {
    action: get('action'),
    targetId: get('targetId'),
    workspaceId: get('workspaceId'),
  };
  const list = useList('GET /v1/audit-events', { query });

  const columns: Column<AuditEvent>[] = [
    {
      header: 'What',
      cell: ({ action, targetId, workspaceId }) => (
        <>
          <RowName name={labelOf(action)} />
          <IdLink to={`?targetId=${targetId}`} id={targetId} />
          {workspaceId && <FinePrint>In {names[workspaceId] ?? 'a deleted workspace'}</FinePrint>}
        </>
      ),
    },
    {
      header: 'Who',
      cell: ({ actor, createdAt }) => (
        <>
          {actor.type === 'apiKey' ? `API key: ${actor.name}` : actor.name}
          <FinePrint>
            <Time value={createdAt} seconds />
          </FinePrint>
        </>
      ),
    },
    { header: 'Details', cell: ({ changes }) => <Changes changes={changes} /> },
  ];
  return (
    <>
      <FilterBar>
        <SearchFilter name="targetId" label="What was changed" placeholder="Its id" />
        <SelectFilter name="action" label="Action" labels={ACTION_LABELS} />
        <SelectFilter name="workspaceId" label="In workspace" labels={names} />
      </FilterBar>
      <PagedTable
        label="Audit events"
        list={list}
        columns={columns}
        empty={isFiltered ? <NoMatches /> : <EmptyState title="Nothing has changed yet" />}
      />
    </>
  );
}

export default function Audit(): ReactNode {
  const { canEdit } = useSession();
  return (
    <>
      <PageHeader
        title="Audit log"
        description="Who signed in, and who changed, cancelled or erased what, in the whole organization."
      />
      {canEdit ? (
        <AuditLog />
      ) : (
        <EmptyState title="For owners and admins">Your role cannot read the audit log.</EmptyState>
      )}
    </>
  );
}
