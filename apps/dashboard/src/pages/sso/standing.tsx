import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { Sso } from '#api-types';
import { api } from '../../api/call.js';
import { useAction } from '../../api/hooks.js';
import { ConfirmDialog } from '../../components/confirm-dialog.js';
import { TitledCard } from '../../components/titled-card.js';
import { comeBackHere } from '../../session/sso/memory.js';
import { useSession } from '../../session/use-session.js';
import { Address } from './address.js';

export function Standing({ sso }: { sso: Sso }): ReactNode {
  const { canEdit, signInMethod } = useSession();
  const [isDeleting, deletion] = useDisclosure();
  const test = useAction(() => api('POST /dashboard/api/sso/test'), {
    onSuccess: ({ url }) => {
      comeBackHere();
      location.assign(url);
    },
  });
  return (
    <TitledCard title={sso.required ? 'Single sign-on is required' : 'Single sign-on is on'}>
      <Stack>
        {!sso.approved && (
          <Alert
            color="yellow"
            title="No owner has approved it yet"
            style={{ overflowWrap: 'anywhere' }}
          >
            An owner approves <b>{sso.issuer}</b> by testing the sign-in. Do that only if you trust
            whoever runs it, since they can then sign in as any owner.
          </Alert>
        )}
        <Text size="sm" role="status">
          {signInMethod === 'sso'
            ? 'You are signed in through single sign-on.'
            : 'You have not signed in through the provider in this session.'}
        </Text>
        <Address
          label="Sign-in link"
          description="Give it to your people, or add it to the provider's list of applications."
          value={sso.signInUrl}
        />
        {canEdit && (
          <Group>
            <Button onClick={() => test.mutate()} loading={test.isPending}>
              Test the sign-in
            </Button>
            <Button variant="default" c="red" onClick={deletion.open}>
              Turn off
            </Button>
          </Group>
        )}
      </Stack>
      {isDeleting && (
        <ConfirmDialog
          title="Turn single sign-on off?"
          confirm="Turn off"
          danger
          action={() => api('DELETE /v1/organization/sso')}
          done="Single sign-on is off."
          onClose={deletion.close}
        >
          Everyone else who signed in through the provider is signed out. They stay members, and
          passwords work again. Whoever has none needs a reset link.
        </ConfirmDialog>
      )}
    </TitledCard>
  );
}
