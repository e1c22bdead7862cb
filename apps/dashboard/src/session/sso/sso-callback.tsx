import { Button, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useLocation, useParams } from 'react-router';
import { api } from '../../api/call.js';
import { FormError } from '../../components/form-submit.js';
import { Loading } from '../../components/query-state.js';
import { TextLink } from '../../components/text-link.js';
import { DoorLayout } from '../../shell/door-layout.js';
import { enterDashboard } from './memory.js';
import { type Proof, proofAskedBy, SsoProof } from './sso-proof.js';

/** The page to which a provider sends the browser back. */
export function SsoCallback(): ReactNode {
  const organizationId = useParams().organizationId!;
  const query = useLocation().search;
  async function finish(proof?: Proof): Promise<null> {
    await api('POST /dashboard/api/sso/finish', { body: { organizationId, query, ...proof } });
    enterDashboard(organizationId);
    return null;
  }
  const { error } = useQuery({
    queryKey: ['sso-answer', query],
    queryFn: () => finish(),
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
    retryOnMount: false,
    staleTime: 'static',
  });

  if (!error) {
    return (
      <DoorLayout title="Signing you in">
        <Loading />
      </DoorLayout>
    );
  }
  const isQuestion = proofAskedBy(error) !== undefined;
  return (
    <DoorLayout title={isQuestion ? 'One more step' : 'Single sign-on failed'}>
      <Stack>
        {isQuestion ? <SsoProof question={error} finish={finish} /> : <FormError error={error} />}
        <Button
          component={Link}
          to={`/sso/${encodeURIComponent(organizationId)}`}
          variant={isQuestion ? 'default' : 'filled'}
          replace
        >
          Start again
        </Button>
        <TextLink to="/">Go to the dashboard</TextLink>
      </Stack>
    </DoorLayout>
  );
}
