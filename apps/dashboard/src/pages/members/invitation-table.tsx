import { Button, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Invitation, OpenInvitation } from '#dashboard-routes';
import { api } from '../../api/call.js';
import { useList } from '../../api/hooks.js';
import { ConfirmDialog } from '../../components/confirm-dialog.js';
import { type Column, PagedTable } from '../../components/data-table.js';
import { EmptyState } from '../../components/query-state.js';
import { Time } from '../../components/time.js';
import { InviteDialog } from './invite-dialog.js';
import { RoleBadge, useMayHandle } from './roles.js';

const REVOCATIONS = {
  'password-changed': 'The password of the person who sent it was changed.',
  'role-changed': 'The role of the person who sent it was changed.',
  removed: 'The person who sent it was removed.',
};

export function InvitationTable(): ReactNode {
  const mayHandle = useMayHandle();
  const invitations = useList('GET /dashboard/api/invitations', undefined, { refresh: 10_000 });
  const [withdrawn, setWithdrawn] = useState<Invitation>();
  const [repeated, setRepeated] = useState<Invitation>();

  const columns: Column<OpenInvitation>[] = [
    {
      header: 'Email',
      cell: ({ email, deliveryError, revokedBecause }) => (
        <>
          <Text size="sm" fw={600}>
            {email}
          </Text>
          {revokedBecause && (
            <Text size="xs" c="red">
              No longer works. {REVOCATIONS[revokedBecause]}
            </Text>
          )}
          {deliveryError && (
            <Text size="xs" c="red">
              Not mailed. {deliveryError}
            </Text>
          )}
        </>
      ),
    },
    { header: 'Role', cell: ({ role }) => <RoleBadge role={role} /> },
    {
      header: 'Expires',
      cell: ({ expiresAt, revokedBecause }) =>
        revokedBecause ? 'Ended' : <Time value={expiresAt} />,
    },
    {
      header: 'Actions',
      actions: true,
      cell: (invitation) =>
        mayHandle(invitation.role) && (
          <>
            <Button
              size="xs"
              variant="default"
              aria-label={`Invite again: ${invitation.email}`}
              onClick={() => setRepeated(invitation)}
            >
              Invite again
            </Button>
            <Button
              size="xs"
              variant="default"
              c="red"
              aria-label={`Withdraw: ${invitation.email}`}
              onClick={() => setWithdrawn(invitation)}
            >
              Withdraw
            </Button>
          </>
        ),
    },
  ];

  return (
    <>
      <PagedTable
        label="Invitations"
        list={invitations}
        columns={columns}
        empty={
          <EmptyState title="No open invitations">
            An invitation stays here until it is accepted or expires.
          </EmptyState>
        }
      />
      {repeated && <InviteDialog invitee={repeated} onClose={() => setRepeated(undefined)} />}
      {withdrawn && (
        <ConfirmDialog
          title="Withdraw this invitation?"
          confirm="Withdraw"
          danger
          action={() => api('DELETE /dashboard/api/invitations/{id}', { id: withdrawn.id })}
          done="The invitation is withdrawn."
          onClose={() => setWithdrawn(undefined)}
        >
          The link for <b>{withdrawn.email}</b> stops working.
        </ConfirmDialog>
      )}
    </>
  );
}
