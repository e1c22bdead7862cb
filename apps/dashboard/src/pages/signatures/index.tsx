import { Button, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Signature } from '#api-types';
import { useWholeList } from '../../api/use-whole-list.js';
import { namesById } from '../../components/choices.js';
import {
  FilterBar,
  NoMatches,
  SearchFilter,
  SelectFilter,
  useFilters,
} from '../../components/filters.js';
import { PageHeader } from '../../components/page-header.js';
import { EmptyState } from '../../components/query-state.js';
import { useSession } from '../../session/use-session.js';
import { SignatureTable } from './signature-table.js';
import { STATUSES } from './wording.js';

/** A time on the given day in the user's time zone. Returns nothing for an invalid date. */
function momentOf(day: string, time: string): string | undefined {
  return /^[1-9]\d{3}-/.test(day) ? new Date(`${day}T${time}`).toJSON() : undefined;
}

export default function Signatures(): ReactNode {
  const { canEdit } = useSession();
  const { get, inputProps, isFiltered } = useFilters();
  const keys = useWholeList('GET /v1/api-keys').data ?? [];
  const query = {
    reference: get('reference'),
    status: get('status') as Signature['status'],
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
        <SearchFilter name="reference" label="Reference" placeholder="Your id for the document" />
        <SelectFilter name="status" label="Status" labels={STATUSES} />
        <SelectFilter name="apiKeyId" label="API key" labels={namesById(keys)} />
        <TextInput type="date" label="From" max="9999-12-31" {...inputProps('from')} />
        <TextInput type="date" label="To" max="9999-12-31" {...inputProps('to')} />
      </FilterBar>
      <SignatureTable query={query} empty={isFiltered ? <NoMatches /> : none} />
    </>
  );
}
