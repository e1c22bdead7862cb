import {
  Alert,
  Button,
  Paper,
  Skeleton,
  Stack,
  Text,
  ThemeIcon,
  VisuallyHidden,
} from '@mantine/core';
import { IconAlertCircle, IconInbox } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ApiError } from '../api/api-error.js';

interface Query<Data> {
  data: Data | undefined;
  error: ApiError | null;
  refetch: () => unknown;
}

interface Props<Data> {
  query: Query<Data>;
  /** The `EmptyState` to show when the data is an empty array. */
  empty?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** A query's loading, error and empty states. A failed refresh keeps what was already shown. */
export function QueryState<Data>({ query, empty, children }: Props<Data>): ReactNode {
  const { data, error } = query;
  const isEmpty = empty && Array.isArray(data) && data.length === 0;
  return (
    <>
      {error && <Failure error={error} isStale={data !== undefined} retry={query.refetch} />}
      {data === undefined ? !error && <Loading /> : isEmpty ? empty : children(data)}
    </>
  );
}

export function Loading(): ReactNode {
  return (
    <Stack gap="xs" role="status" data-state="loading">
      <VisuallyHidden>Loading</VisuallyHidden>
      <Skeleton height={40} />
      <Skeleton height={40} />
      <Skeleton height={40} width="70%" />
    </Stack>
  );
}

function Failure(props: { error: ApiError; isStale: boolean; retry: () => unknown }): ReactNode {
  const { error, isStale, retry } = props;
  return (
    <Alert
      color="red"
      icon={<IconAlertCircle aria-hidden />}
      title={isStale ? 'This may be out of date' : 'This could not be loaded'}
      mb={isStale ? 'md' : 0}
      data-state="error"
    >
      <Stack gap="xs" align="flex-start">
        {error.message}
        {error.report?.requestId && <Text size="xs">Request {error.report.requestId}</Text>}
        <Button variant="default" size="xs" onClick={() => void retry()}>
          Try again
        </Button>
      </Stack>
    </Alert>
  );
}

interface EmptyProps {
  title: string;
  /** Explains what would appear here, and how to create it. */
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ title, children, action }: EmptyProps): ReactNode {
  return (
    <Paper withBorder p="xl" data-state="empty">
      <Stack align="center" gap={6} ta="center">
        <ThemeIcon variant="light" color="gray" size={44} radius="xl" mb={4}>
          <IconInbox size={22} aria-hidden />
        </ThemeIcon>
        <Text fw={600}>{title}</Text>
        <Text size="sm" c="dimmed" maw="28rem" mb={action ? 'xs' : 0}>
          {children}
        </Text>
        {action}
      </Stack>
    </Paper>
  );
}
