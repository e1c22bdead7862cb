import { Card, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { useApi } from '../../api/hooks.js';
import { Facts } from '../../components/facts.js';
import { Mono } from '../../components/fine-print.js';
import { PageHeader } from '../../components/page-header.js';
import { EmptyState, QueryState } from '../../components/query-state.js';
import { Section } from '../../components/section.js';
import { useItsWorkspace } from '../../session/use-its-workspace.js';
import { useSession } from '../../session/use-session.js';
import { DeliveryLog } from './delivery-log.js';
import { EndpointActions } from './endpoint-actions.js';
import { eventsOf } from './endpoint-dialog.js';
import { EndpointStatus, EndpointTrouble } from './endpoint-status.js';

export default function WebhookDetail(): ReactNode {
  const id = useParams().id!;
  const { canEdit } = useSession();
  const query = useItsWorkspace(id, useApi('GET /v1/webhooks/{id}', { id }, { refresh: 3000 }));
  return (
    <>
      <PageHeader
        title={query.data ? new URL(query.data.url).host : 'Endpoint'}
        back={{ to: '/webhooks', label: 'Webhooks' }}
      >
        {canEdit && query.data && <EndpointActions webhook={query.data} />}
      </PageHeader>
      <QueryState query={query}>
        {(webhook) => (
          <>
            <Stack>
              <EndpointTrouble webhook={webhook} />
              <Card>
                <Facts
                  of={{
                    Status: <EndpointStatus webhook={webhook} />,
                    URL: webhook.url,
                    Events: eventsOf(webhook),
                    Id: <Mono>{id}</Mono>,
                  }}
                />
              </Card>
            </Stack>
            <Section title="Deliveries" description="Each is kept for 30 days after it ends.">
              <DeliveryLog
                webhookId={id}
                empty={
                  <EmptyState title="No deliveries yet">
                    Each event that is sent to this endpoint appears here, with its attempts.
                  </EmptyState>
                }
              />
            </Section>
          </>
        )}
      </QueryState>
    </>
  );
}
