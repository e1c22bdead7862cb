import { Button, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { AuditEvent } from '#api-types';
import { useList } from '../../api/hooks.js';
import { useWholeList } from '../../api/use-whole-list.js';
import { namesById } from '../../components/choices.js';
import { type Column, PagedTable } from '../../components/data-table.js';
import {
  FilterBar,
  momentOf,
  NoMatches,
  SearchFilter,
  SelectFilter,
  useFilters,
} from '../../components/filters.js';
import { PageHeader } from '../../components/page-header.js';
import { EmptyState } from '../../components/query-state.js';
import { Time } from '../../components/time.js';
import { useDialog } from '../../components/use-dialog.js';
import { useSession } from '../../session/use-session.js';
import { ACTION_LABELS } from './actions.js';
import { actorLabels } from './actors.js';
import { EventText } from './event-text.js';
import { ExportDialog } from './export-dialog.js';

const COLUMNS: Column<AuditEvent>[] = [
  { header: 'What happened', cell: (event) => <EventText {...event} /> },
  { header: 'Workspace', cell: ({ workspaceName }) => workspaceName ?? 'All' },
  { header: 'When', cell: ({ createdAt }) => <Time value={createdAt} seconds /> },
];

function AuditLog(): ReactNode {
  const { workspaces } = useSession();
  const actors = useWholeList('GET /v1/audit-events/actors').data;
  const { get, inputProps, isFiltered } = useFilters();
  const query = {
    action: get('action'),
    targetId: get('targetId'),
    workspaceId: get('workspaceId'),
    actorId: get('actorId'),
    createdAfter: momentOf(get('from'), '00:00:00'),
    createdBefore: momentOf(get('to'), '24:00:00'),
  };
  const list = useList('GET /v1/audit-events', { query });

  return (
    <>
      <FilterBar>
        <SelectFilter name="actorId" label="Who" labels={actorLabels(actors)} />
        <TextInput type="date" label="From" max="9999-12-31" {...inputProps('from')} />
        <TextInput type="date" label="To" max="9999-12-31" {...inputProps('to')} />
        <SelectFilter name="action" label="Action" labels={ACTION_LABELS} />
        <SelectFilter name="workspaceId" label="In workspace" labels={namesById(workspaces)} />
        <SearchFilter name="targetId" label="What was changed" placeholder="Its id" />
      </FilterBar>
      <PagedTable
        label="Audit events"
        list={list}
        columns={COLUMNS}
        empty={isFiltered ? <NoMatches /> : <EmptyState title="Nothing has changed yet" />}
      />
    </>
  );
}

export default function Audit(): ReactNode {
  const { canEdit } = useSession();
  const { current, show, close } = useDialog();
  return (
    <>
      <PageHeader
        title="Audit log"
        description="Who signed in, and who changed, cancelled or erased what, in the whole organization."
      >
        {canEdit && (
          <Button variant="default" onClick={() => show(<ExportDialog onClose={close} />)}>
            Export
          </Button>
        )}
      </PageHeader>
      {current}
      {canEdit ? (
        <AuditLog />
      ) : (
        <EmptyState title="For owners and admins">Your role cannot read the audit log.</EmptyState>
      )}
    </>
  );
}
