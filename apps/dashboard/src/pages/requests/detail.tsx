import { Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import type { SigningRequest } from '#api-types';
import { useApi } from '../../api/hooks.js';
import { Facts } from '../../components/facts.js';
import { Mono } from '../../components/fine-print.js';
import { PageHeader } from '../../components/page-header.js';
import { QueryState } from '../../components/query-state.js';
import { Time } from '../../components/time.js';
import { TitledCard } from '../../components/titled-card.js';
import { useItsWorkspace } from '../../session/use-its-workspace.js';
import { useSession } from '../../session/use-session.js';
import { Notices } from './follow/notices.js';
import { PeopleTable } from './follow/people-table.js';
import { usePersonActions } from './follow/person-dialogs.js';
import { RequestActions } from './follow/request-actions.js';
import { RequestFiles } from './follow/request-files.js';
import { RequestStatus } from './follow/request-status.js';
import { RequestTimeline } from './follow/request-timeline.js';
import { progressOf } from './follow/standing.js';
import { formatHours } from './wording.js';

export default function RequestDetail(): ReactNode {
  const id = useParams().id!;
  const query = useItsWorkspace(
    id,
    useApi(
      'GET /v1/signing-requests/{id}',
      { id },
      { refresh: ({ status }) => (status === 'SENT' ? 2000 : 15_000) },
    ),
  );
  const { data } = query;
  const { canEdit } = useSession();
  const actions = usePersonActions(id, data);
  return (
    <>
      <PageHeader
        title={data?.name ?? 'Request'}
        back={{ to: '/requests', label: 'Requests' }}
        description={
          data && (
            <Group gap="xs">
              <RequestStatus request={data} />
              <span style={{ minWidth: 0 }}>{progressOf(data)}</span>
            </Group>
          )
        }
      >
        {data && canEdit && <RequestActions request={data} actions={actions} />}
      </PageHeader>
      <QueryState query={query}>
        {(request) => (
          <Stack>
            <Notices request={request} actions={actions} />
            <PeopleTable request={request} actions={actions} />
            <div className="columns">
              <TitledCard title="Timeline">
                <RequestTimeline request={request} />
              </TitledCard>
              <Stack>
                <TitledCard title="Files">
                  <RequestFiles request={request} />
                </TitledCard>
                <TitledCard title="Details">
                  <Facts of={factsOf(request)} />
                </TitledCard>
                {Object.keys(request.metadata).length > 0 && (
                  <TitledCard title="Metadata">
                    <Facts of={request.metadata} />
                  </TitledCard>
                )}
              </Stack>
            </div>
          </Stack>
        )}
      </QueryState>
      {actions.dialog}
    </>
  );
}

function factsOf(request: SigningRequest): Record<string, ReactNode> {
  const { message, sentAt, expiresAt, endedAt, remindEveryHours } = request;
  return {
    Message: message && <span style={{ whiteSpace: 'pre-line' }}>{message}</span>,
    Sent: sentAt && <Time value={sentAt} />,
    Ended: endedAt && <Time value={endedAt} />,
    Expires:
      !endedAt &&
      (expiresAt ? (
        <Time value={expiresAt} />
      ) : (
        `${formatHours(request.expiresInHours)} after it is sent`
      )),
    Reminders: !endedAt && (remindEveryHours ? `Every ${formatHours(remindEveryHours)}` : 'None'),
    Level: request.level,
    Reference: request.reference,
    Id: <Mono>{request.id}</Mono>,
  };
}
