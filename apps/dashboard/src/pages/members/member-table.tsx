import { Button, Group, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Member } from '#dashboard-routes';
import { useList } from '../../api/hooks.js';
import { type Column, PagedTable } from '../../components/data-table.js';
import { EmptyState } from '../../components/query-state.js';
import { StatusBadge } from '../../components/status-badge.js';
import { Time } from '../../components/time.js';
import { useSession } from '../../session/use-session.js';
import { FactorResetDialog, RemoveDialog, ResetDialog, RoleDialog } from './member-dialogs.js';
import { RoleBadge, useMayHandle } from './roles.js';

const ACTIONS = [
  { label: 'Reset password', Dialog: ResetDialog, othersOnly: true },
  { label: 'Change role', Dialog: RoleDialog },
  { label: 'Remove', Dialog: RemoveDialog, color: 'red' },
];

export function MemberTable(): ReactNode {
  const { member: me } = useSession();
  const mayHandle = useMayHandle();
  const members = useList('GET /dashboard/api/members', undefined, { refresh: 10_000 });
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
      header: 'Second factor',
      cell: (member) =>
        member.secondFactorSince ? (
          <Group gap="xs">
            <StatusBadge tone="good">On</StatusBadge>
            {me.role === 'owner' && member.id !== me.id && (
              <Button
                size="xs"
                variant="default"
                aria-label={`Reset second factor: ${member.email}`}
                onClick={() => setOpen({ Dialog: FactorResetDialog, member })}
              >
                Reset
              </Button>
            )}
          </Group>
        ) : (
          <StatusBadge tone="neutral">Off</StatusBadge>
        ),
    },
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
