import { Button, Stack, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useNavigate, useParams } from 'react-router';
import { api } from '../../api/call.js';
import { FormError } from '../../components/form-submit.js';
import { Loading } from '../../components/query-state.js';
import { TextLink } from '../../components/text-link.js';
import { DoorLayout } from '../../shell/door-layout.js';

const ORGANIZATION_ID = /org_[0-9a-f]{32}/;

export function SsoStart(): ReactNode {
  const { organizationId } = useParams();
  return (
    <DoorLayout title="Single sign-on">
      <Stack>
        {organizationId ? <Offer organizationId={organizationId} /> : <OrganizationForm />}
        <TextLink to="/">Sign in with a password</TextLink>
      </Stack>
    </DoorLayout>
  );
}

/** Any organization can name any provider, so a link alone never sends anyone there. */
function Offer({ organizationId }: { organizationId: string }): ReactNode {
  const offer = useQuery({
    queryKey: ['sso', organizationId],
    queryFn: () => api('GET /dashboard/api/sso', { query: { organizationId } }),
  });
  const start = useMutation({
    mutationFn: () => api('POST /dashboard/api/sso/start', { body: { organizationId } }),
    onSuccess: ({ url }) => location.assign(url),
  });
  if (offer.isPending) return <Loading />;
  return (
    <>
      <FormError error={offer.error ?? start.error} />
      {offer.data && (
        <>
          <Text style={{ overflowWrap: 'anywhere' }}>
            <b>{offer.data.organization}</b> signs you in at <b>{offer.data.provider}</b>.
          </Text>
          <Button onClick={() => start.mutate()} loading={start.isPending} autoFocus>
            Continue
          </Button>
        </>
      )}
      <TextLink to="/sso">Choose another organization</TextLink>
    </>
  );
}

function OrganizationForm(): ReactNode {
  const navigate = useNavigate();
  const form = useForm({
    initialValues: { link: '' },
    validate: {
      link: (text) => (ORGANIZATION_ID.test(text) ? null : 'This must hold an id like org_….'),
    },
  });
  return (
    <form
      onSubmit={form.onSubmit(
        ({ link }) => void navigate(`/sso/${ORGANIZATION_ID.exec(link)![0]}`),
      )}
    >
      <Stack>
        <TextInput
          label="Sign-in link or organization id"
          description="An owner or admin of your organization has it. This browser will remember it."
          required
          autoFocus
          {...form.getInputProps('link')}
        />
        <Button type="submit">Next</Button>
      </Stack>
    </form>
  );
}
