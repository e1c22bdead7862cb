import { Button, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Member } from '#dashboard-routes';
import { useList } from '../../api/hooks.js';
import { type Column, PagedTable } from '../../components/data-table.js';
import { EmptyState } from '../../components/query-state.js';
import { Time } from '../../components/time.js';
import { useSession } from '../../session/use-session.js';
import { RemoveDialog, ResetDialog, RoleDialog } from './member-dialogs.js';
import { RoleBadge, useMayHandle } from './roles.js';

const ACTIONS = [
  { label: 'Reset password', Dialog: ResetDialog, othersOnly: true },
  { label: 'Change role', Dialog: RoleDialog },
  { label: 'Remove', Dialog: RemoveDialog, color: 'red' },
];

export function MemberTable(): ReactNode {
  const { member: me } = useSession();
  const mayHandle = useMayHandle();
  const members = useList('GET /dashboard/api/members');
  const [open, setOpen] = useState<{ Dialog: typeof RoleDialog; member: Member }>();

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
      header: 'Last sign-in',
      cell: ({ lastSignInAt }) => (lastSignInAt ? <Time value={lastSignInAt} /> : 'Never'),
    },
    {
      header: 'Actions',
      actions: true,
      cell: (member) =>
        mayHandle(member.role) &&
        ACTIONS.filter(({ othersOnly }) => !othersOnly || member.id !== me.id).map(
          ({ label, Dialog, color }) => (
            <Button
              key={label}
              size="xs"
              variant="default"
              c={color}
              aria-label={`${label}: ${member.email}`}
              onClick={() => setOpen({ Dialog, member })}
            >
              {label}
            </Button>
          ),
        ),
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
