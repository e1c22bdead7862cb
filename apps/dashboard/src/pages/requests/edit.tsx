import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { PageHeader } from '../../components/page-header.js';
import { QueryState } from '../../components/query-state.js';
import { useItsWorkspace } from '../../session/use-its-workspace.js';
import { Composer } from './compose/composer.js';
import { useStoredDraft } from './draft/use-stored-draft.js';

export default function EditRequest(): ReactNode {
  const id = useParams().id!;
  const query = useItsWorkspace(id, useStoredDraft(id));
  return (
    <>
      {!query.data && <PageHeader title="Draft" back={{ to: '/requests', label: 'Requests' }} />}
      <QueryState query={query}>
        {(draft) => <Composer key={id} id={id} stored={draft} />}
      </QueryState>
    </>
  );
}
