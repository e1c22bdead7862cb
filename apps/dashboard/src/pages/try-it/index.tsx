import { Button, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useWholeList } from '../../api/use-whole-list.js';
import { PageHeader } from '../../components/page-header.js';
import { EmptyState, QueryState } from '../../components/query-state.js';
import { TitledCard } from '../../components/titled-card.js';
import { useSession } from '../../session/use-session.js';
import { ExtendPanel } from './extend-panel.js';
import { SignPanel } from './sign-panel.js';
import { VerifyPanel } from './verify-panel.js';

const NO_CREDENTIAL = (
  <EmptyState
    title="Nothing to sign with"
    action={
      <Button component={Link} to="/credentials" variant="default">
        Go to credentials
      </Button>
    }
  >
    This workspace has no credential yet. A sandbox one takes a moment to add.
  </EmptyState>
);

export default function TryIt(): ReactNode {
  const { canEdit } = useSession();
  const credentials = useWholeList('GET /v1/credentials');
  return (
    <>
      <PageHeader
        title="Try it"
        description="These are real calls: they use this workspace's credentials, and count towards its usage."
      />
      <div className="columns" style={{ '--column-width': '24rem', alignItems: 'start' } as object}>
        <TitledCard title="Sign a PDF">
          {canEdit ? (
            <QueryState query={credentials} empty={NO_CREDENTIAL}>
              {(all) => <SignPanel credentials={all} />}
            </QueryState>
          ) : (
            <EmptyState title="For owners and admins">
              Your role can verify, but not sign.
            </EmptyState>
          )}
        </TitledCard>
        <Stack>
          <TitledCard title="Verify a PDF">
            <VerifyPanel />
          </TitledCard>
          {canEdit && (
            <TitledCard title="Extend a signed file">
              <ExtendPanel />
            </TitledCard>
          )}
        </Stack>
      </div>
    </>
  );
}
