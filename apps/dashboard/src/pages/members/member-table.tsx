import { Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Member } from '#dashboard-routes';
import { useList } from '../../api/hooks.js';
import { ActionsMenu } from '../../components/actions-menu.js';
import { type Column, PagedTable } from '../../components/data-table.js';
import { EmptyState } from '../../components/query-state.js';
import { StatusBadge } from '../../components/status-badge.js';
import { Time } from '../../components/time.js';
import { useSession } from '../../session/use-session.js';
import { FactorResetDialog, RemoveDialog, ResetDialog, RoleDialog } from './member-dialogs.js';
import { RoleBadge, useMayHandle } from './roles.js';

export function MemberTable(): ReactNode {
  const { member: me } = useSession();
  const mayHandle = useMayHandle();
  const members = useList('GET /dashboard/api/members', undefined, { refresh: 10_000 });
  const [open, setOpen] = useState<{ Dialog: typeof RoleDialog; member: Member }>();

  function actionsOn(member: Member): ReactNode {
    const show = (Dialog: typeof RoleDialog) => (): void => setOpen({ Dialog, member });
    const isOther = member.id !== me.id;
    const mayResetFactor = isOther && me.role === 'owner' && member.secondFactorSince !== null;
    return (
      <ActionsMenu
        of={member.email}
        actions={[
          { label: 'Change role', run: show(RoleDialog) },
          isOther && { label: 'Reset password', run: show(ResetDialog) },
          mayResetFactor && { label: 'Reset second factor', run: show(FactorResetDialog) },
          { label: 'Remove', run: show(RemoveDialog), danger: true },
        ]}
      />
    );
  }

  const columns: Column<Member>[] = [
    {
      header: 'Member',
      cell: ({ id, name, email }) => (
        <>
          <Text size="sm" fw={600}>
            {name}{' '}
            {id === me.id && (
              <Text span inherit fw={400} c="dimmed">
                (you)
              </Text>
            )}
          </Text>
          {email !== name && (
            <Text size="sm" c="dimmed">
              {email}
            </Text>
          )}
        </>
      ),
    },
    { header: 'Role', cell: ({ role }) => <RoleBadge role={role} /> },
    {
      header: 'Second factor',
      cell: ({ secondFactorSince: since }) => (
        <StatusBadge tone={since ? 'good' : 'neutral'}>{since ? 'On' : 'Off'}</StatusBadge>
      ),
    },
    {
      header: 'Last sign-in',
      cell: ({ lastSignInAt }) => (lastSignInAt ? <Time value={lastSignInAt} /> : 'Never'),
    },
    {
      header: 'Actions',
      actions: true,
      cell: (member) => mayHandle(member.role) && actionsOn(member),
    },
  ];

  return (
    <>
      <PagedTable
        label="Members"
        list={members}
        columns={columns}
        empty={<EmptyState title="No members" />}
      />
      {open && <open.Dialog member={open.member} onClose={() => setOpen(undefined)} />}
    </>
  );
}
