import { Alert, Text } from '@mantine/core';
import { IconClock } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Signature } from '#api-types';
import type { Waiting } from '#dashboard-routes';
import { useApi } from '../../api/hooks.js';
import { useWholeList } from '../../api/use-whole-list.js';
import { QueryState } from '../../components/query-state.js';
import { formatDuration } from '../../components/time.js';
import { OPERATOR_KINDS } from '../credentials/credential-source.js';

type Reason = NonNullable<Waiting['reason']>;

const REASONS: Record<Reason, [title: string, explanation: string]> = {
  turn: [
    'It waits for its turn',
    'Signatures start in the order accepted, and bulk goes after interactive.',
  ],
  signing: ['It is being signed', 'The signer has it now.'],
  timestamping: [
    'It waits for its timestamp',
    'It is signed. The timestamp and validation data that its level needs are asked for until they come.',
  ],
  'signer-paused': ['The signer is paused', 'It goes on once your operator resumes the signer.'],
  'signer-down': [
    'The signer is not answering',
    'It keeps its place, and goes on by itself once the provider answers again.',
  ],
  'no-worker': ['No worker is running', 'It keeps its place. Ask your operator to start a worker.'],
  'credential-held': [
    'The provider is holding its credential back',
    'It is tried again by itself. If this lasts, the access may have ended: renew the credential.',
  ],
  'wrong-pin': [
    "Its credential's PIN is wrong",
    'Renew the credential with the right PIN, and it goes on.',
  ],
  revoked: [
    "Its credential's certificate is revoked",
    'Renew the credential with a new certificate, and it goes on.',
  ],
  suspended: ['The organization is suspended', 'Nothing starts until your operator lifts that.'],
};

const EXTENSION_REASONS: typeof REASONS = {
  ...REASONS,
  signing: ['It is being checked', 'Its signatures are verified before anything is added.'],
  timestamping: [
    'It waits for its timestamp',
    'The timestamps and validation data that its level needs are asked for until they come.',
  ],
};

/** For a key in an HSM or a key service, which the organization cannot renew by itself. */
const FOR_OPERATOR: Partial<Record<Reason, string>> = {
  'credential-held':
    'It is tried again by itself. If this lasts, ask your operator to check the key.',
  revoked: 'Ask your operator to renew the credential with a new certificate, and it goes on.',
};

const NORMAL: Reason[] = ['turn', 'signing', 'timestamping'];

function placeOf(ahead: number): string {
  if (ahead === 0) return 'It is first in its lane.';
  return `${ahead.toLocaleString('en')} of your signatures ${ahead === 1 ? 'is' : 'are'} ahead of it.`;
}

export function WaitingNotice({ signature }: { signature: Signature }): ReactNode {
  const { id, estimatedWaitSeconds: estimate, lastFailure } = signature;
  const reasons = signature.kind === 'extension' ? EXTENSION_REASONS : REASONS;
  const query = useApi('GET /dashboard/api/signatures/{id}/waiting', { id }, { refresh: 2000 });
  const credential = useWholeList('GET /v1/credentials').data?.find(
    (each) => each.id === signature.credentialId,
  );
  const remedies = credential && OPERATOR_KINDS.includes(credential.kind) ? FOR_OPERATOR : {};
  return (
    <QueryState query={query}>
      {({ reason, ahead }) =>
        reason && (
          <Alert
            role="status"
            color={NORMAL.includes(reason) && !lastFailure ? 'blue' : 'yellow'}
            title={reasons[reason][0]}
            icon={<IconClock aria-hidden />}
          >
            <Text size="sm">
              {remedies[reason] ?? reasons[reason][1]} {lastFailure}{' '}
              {ahead !== null && placeOf(ahead)}{' '}
              {reason === 'turn' && !!estimate && `About ${formatDuration(estimate)} to go.`}
            </Text>
          </Alert>
        )
      }
    </QueryState>
  );
}
