import { Button, Text, Timeline } from '@mantine/core';
import { useDidUpdate } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { SigningRequest } from '#api-types';
import { useList } from '../../../api/hooks.js';
import { FinePrint } from '../../../components/fine-print.js';
import { QueryState } from '../../../components/query-state.js';
import { Time } from '../../../components/time.js';
import { sentenceOf } from './event-sentences.js';

function colorOf(type: string): string {
  if (/stalled|declined/.test(type)) return 'red';
  if (/expired/.test(type)) return 'yellow';
  if (/cancelled/.test(type)) return 'gray';
  return /signed|completed/.test(type) ? 'green' : 'blue';
}

/** Newest first. */
export function RequestTimeline({ request }: { request: SigningRequest }): ReactNode {
  const { id, status, recipients } = request;
  const refresh = status === 'SENT' ? 15_000 : undefined;
  const list = useList('GET /v1/signing-requests/{id}/events', { id }, { refresh });
  useDidUpdate(() => void list.refetch(), [request]);
  return (
    <QueryState query={list}>
      {(events) => (
        <>
          <Timeline active={events.length} bulletSize={12} lineWidth={2}>
            {events.map((event, index) => (
              <Timeline.Item key={event.id} color={colorOf(event.type)} mt={index && 'sm'}>
                <Text size="sm" lh={1.3} mt={-3}>
                  {sentenceOf(event, recipients)}
                </Text>
                <FinePrint>
                  <Time value={event.createdAt} seconds />
                  {event.recipientId &&
                    event.details.ipAddress &&
                    `, from ${event.details.ipAddress}`}
                </FinePrint>
              </Timeline.Item>
            ))}
          </Timeline>
          {list.hasNextPage && (
            <Button
              variant="default"
              mt="md"
              loading={list.isFetchingNextPage}
              onClick={() => void list.fetchNextPage()}
            >
              Show earlier
            </Button>
          )}
        </>
      )}
    </QueryState>
  );
}
