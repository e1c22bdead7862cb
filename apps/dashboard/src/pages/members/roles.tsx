import { Radio, type RadioGroupProps, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Role } from '#dashboard-routes';
import { StatusBadge } from '../../components/status-badge.js';
import { useSession } from '../../session/use-session.js';

const ROLES: Record<Role, { label: string; description: string }> = {
  member: { label: 'Member', description: 'Looks, and verifies documents. Changes nothing.' },
  admin: {
    label: 'Admin',
    description: 'Also signs, and manages keys, credentials, webhooks and people.',
  },
  owner: { label: 'Owner', description: 'Also manages the owners.' },
};

/** Whether the signed-in member may give a role, or act on someone who has it. */
export function useMayHandle(): (role: string) => boolean {
  const { member, canEdit } = useSession();
  return (role) => canEdit && (role !== 'owner' || member.role === 'owner');
}

export function RoleBadge({ role }: { role: Role }): ReactNode {
  return (
    <StatusBadge tone={role === 'member' ? 'neutral' : 'busy'}>{ROLES[role].label}</StatusBadge>
  );
}

export function RoleInput(props: Omit<RadioGroupProps, 'children'>): ReactNode {
  const mayHandle = useMayHandle();
  return (
    <Radio.Group label="Role" {...props}>
      <Stack gap="sm" mt="xs">
        {Object.entries(ROLES).map(([role, wording]) => (
          <Radio key={role} value={role} disabled={!mayHandle(role)} {...wording} />
        ))}
      </Stack>
    </Radio.Group>
  );
}
