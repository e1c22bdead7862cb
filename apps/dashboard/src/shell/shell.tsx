import { Badge, Burger, Drawer, Group, Text } from '@mantine/core';
import { useDidUpdate, useDisclosure } from '@mantine/hooks';
import { type ReactNode, useRef } from 'react';
import { Outlet, ScrollRestoration, useLocation } from 'react-router';
import { ConflictDialog } from '../components/conflict-dialog.js';
import { useSession } from '../session/use-session.js';
import { Brand } from './brand.js';
import { Navigation } from './navigation.js';
import classes from './shell.module.css';
import { UserMenu } from './user-menu.js';

export function Shell(): ReactNode {
  const { member, organization, workspace } = useSession();
  const [isDrawerOpen, drawer] = useDisclosure();
  const main = useRef<HTMLElement>(null);
  const { pathname } = useLocation();

  // Moves the focus so that the next Tab starts in the new page, as it does after a page load.
  useDidUpdate(() => main.current?.focus({ preventScroll: true }), [pathname]);

  return (
    <div className={classes.shell}>
      <header className={classes.header}>
        <a href="#main" className={classes.skip}>
          Skip to content
        </a>
        <Burger size="sm" hiddenFrom="sm" aria-label="Open navigation" onClick={drawer.open} />
        <Brand />
        <Group gap="xs" wrap="nowrap" miw={0} visibleFrom="sm" className={classes.organization}>
          <Text size="sm" fw={500} truncate>
            {organization.name}
          </Text>
          <Badge color="gray" tt="capitalize" flex="none">
            {organization.tier}
          </Badge>
        </Group>
        <Group ml="auto" flex="none">
          <UserMenu />
        </Group>
      </header>
      <div className={`${classes.sidebar} mantine-visible-from-sm`}>
        <Navigation />
      </div>
      <Drawer opened={isDrawerOpen} onClose={drawer.close} title={organization.name} size="17rem">
        <Navigation onNavigate={drawer.close} />
      </Drawer>
      <main id="main" ref={main} tabIndex={-1} className={classes.main}>
        {/*
         * The key resets a page's state, such as a half-filled form, when the member or workspace
         * changes.
         */}
        <Outlet key={`${member.id} ${workspace.id}`} />
      </main>
      <ConflictDialog />
      <ScrollRestoration />
    </div>
  );
}
