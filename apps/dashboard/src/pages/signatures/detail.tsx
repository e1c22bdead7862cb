import { Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { useApi } from '../../api/hooks.js';
import { Facts } from '../../components/facts.js';
import { Mono } from '../../components/fine-print.js';
import { PageHeader } from '../../components/page-header.js';
import { QueryState } from '../../components/query-state.js';
import { TitledCard } from '../../components/titled-card.js';
import { useItsWorkspace } from '../../session/use-its-workspace.js';
import { FailureNotice } from './failure-notice.js';
import { RetryButton } from './retry-button.js';
import { SignatureActions } from './signature-actions.js';
import { CertificateFacts, DocumentFacts, RequestFacts } from './signature-facts.js';
import { SignatureStatus } from './signature-status.js';
import { SignatureTimeline } from './signature-timeline.js';
import { WaitingNotice } from './waiting-notice.js';

export default function SignatureDetail(): ReactNode {
  const id = useParams().id!;
  const query = useItsWorkspace(
    id,
    useApi(
      'GET /v1/signatures/{id}',
      { id },
      { refresh: ({ status }) => status === 'WAIT_SIGN' && 2000 },
    ),
  );
  const { data } = query;
  return (
    <>
      <PageHeader
        title={data?.document.name ?? data?.document.reference ?? 'Signature'}
        back={{ to: '/signatures', label: 'Signatures' }}
        description={
          <Group gap="xs">
            {data && <SignatureStatus signature={data} />}
            <Mono>{id}</Mono>
          </Group>
        }
      >
        {data && <SignatureActions signature={data} />}
        {data && <RetryButton signature={data} />}
      </PageHeader>
      <QueryState query={query}>
        {(signature) => (
          <Stack>
            {signature.status === 'WAIT_SIGN' && <WaitingNotice signature={signature} />}
            {signature.error && <FailureNotice error={signature.error} kind={signature.kind} />}
            <div className="columns">
              <TitledCard title="Timeline">
                <SignatureTimeline signature={signature} />
              </TitledCard>
              <RequestFacts signature={signature} />
            </div>
            <div className="columns">
              <DocumentFacts signature={signature} />
              <CertificateFacts signature={signature} />
              {Object.keys(signature.metadata).length > 0 && (
                <TitledCard title="Metadata">
                  <Facts of={signature.metadata} />
                </TitledCard>
              )}
            </div>
          </Stack>
        )}
      </QueryState>
    </>
  );
}
