import { Button, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useWholeList } from '../../api/use-whole-list.js';
import { namesById } from '../../components/choices.js';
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
import { useSession } from '../../session/use-session.js';
import { queryOf, STATES } from './signature-state.js';
import { SignatureTable } from './signature-table.js';

/** The codes with which a signature can fail. */
const FAILURES = {
  9000: 'Internal error',
  9001: 'Invalid request',
  9005: 'Document rejected',
  9006: 'Credential rejected',
  9010: 'Service unavailable',
  9011: 'Outcome unknown',
};

/** Reads `key=value`. The value may hold more equals signs. */
function pairOf(text: string): Record<string, string> | undefined {
  const [key, ...value] = text.split('=');
  return key ? { [key.trim()]: value.join('=').trim() } : undefined;
}

export default function Signatures(): ReactNode {
  const { canEdit } = useSession();
  const { get, inputProps, isFiltered } = useFilters();
  const keys = useWholeList('GET /v1/api-keys').data ?? [];
  const query = {
    search: get('search'),
    reference: get('reference'),
    metadata: pairOf(get('metadata')),
    errorCode: Number(get('errorCode')) || undefined,
    ...queryOf(get('status')),
    apiKeyId: get('apiKeyId'),
    createdAfter: momentOf(get('from'), '00:00:00'),
    createdBefore: momentOf(get('to'), '24:00:00'),
  };
  const none = (
    <EmptyState
      title="No signatures yet"
      action={
        canEdit && (
          <Button component={Link} to="/try-it" variant="default">
            Sign a PDF
          </Button>
        )
      }
    >
      Each document that this workspace sends to be signed appears here.
    </EmptyState>
  );

  return (
    <>
      <PageHeader
        title="Signatures"
        description="Open one to see why it waits, why it failed, or to download it."
      />
      <FilterBar>
        <SearchFilter name="search" label="Reference or id" placeholder="Or a reference's start" />
        <SearchFilter name="metadata" label="Metadata" placeholder="key=value" />
        <SelectFilter name="status" label="Status" labels={STATES} />
        <SelectFilter name="errorCode" label="Cause of failure" labels={FAILURES} />
        <SelectFilter name="apiKeyId" label="API key" labels={namesById(keys)} />
        <TextInput type="date" label="From" max="9999-12-31" {...inputProps('from')} />
        <TextInput type="date" label="To" max="9999-12-31" {...inputProps('to')} />
      </FilterBar>
      <SignatureTable query={query} empty={isFiltered ? <NoMatches /> : none} />
    </>
  );
}
