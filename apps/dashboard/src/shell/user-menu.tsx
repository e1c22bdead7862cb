import { Avatar, Button, Menu, Text } from '@mantine/core';
import { IconChevronDown, IconLock, IconLogout, IconShieldLock } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useSession } from '../session/use-session.js';
import { useSignOut } from '../session/use-sign-out.js';

export function UserMenu(): ReactNode {
  const { member } = useSession();
  const signOut = useSignOut();
  return (
    <Menu width={250}>
      <Menu.Target>
        <Button
          variant="subtle"
          color="gray"
          px={6}
          aria-label={`Account: ${member.name}`}
          rightSection={<IconChevronDown size={16} aria-hidden />}
        >
          <Avatar color="blue" size={28} aria-hidden />
          <Text component="span" size="sm" fw={500} ml="xs" maw="12rem" truncate visibleFrom="sm">
            {member.name}
          </Text>
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>
          {member.email} · {member.role}
        </Menu.Label>
        <Menu.Item component={Link} to="/password" leftSection={<IconLock size={16} aria-hidden />}>
          Change password
        </Menu.Item>
        <Menu.Item
          component={Link}
          to="/second-factor"
          leftSection={<IconShieldLock size={16} aria-hidden />}
        >
          Second factor
        </Menu.Item>
        <Menu.Item onClick={signOut} leftSection={<IconLogout size={16} aria-hidden />}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
