import { NativeSelect, Stack } from '@mantine/core';
import {
  IconCertificate,
  IconChartBar,
  IconFolders,
  IconHistory,
  IconInbox,
  IconKey,
  IconLogin2,
  IconPalette,
  IconPlayerPlay,
  IconSend,
  IconSignature,
  IconStack2,
  IconTemplate,
  IconUsers,
  IconWebhook,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { NavLink, useLocation, useNavigate } from 'react-router';
import { useSession } from '../session/use-session.js';
import classes from './shell.module.css';

const GROUPS = [
  {
    name: 'Activity',
    links: [
      { to: '/', label: 'Overview', Icon: IconChartBar },
      { to: '/requests', label: 'Requests', Icon: IconSend },
      { to: '/signatures', label: 'Signatures', Icon: IconSignature },
      { to: '/batches', label: 'Batches', Icon: IconStack2 },
    ],
  },
  {
    name: 'Signing',
    links: [
      { to: '/credentials', label: 'Credentials', Icon: IconCertificate },
      { to: '/templates', label: 'Templates', Icon: IconTemplate },
      { to: '/branding', label: 'Branding', Icon: IconPalette },
    ],
  },
  {
    name: 'Developers',
    links: [
      { to: '/keys', label: 'API keys', Icon: IconKey },
      { to: '/webhooks', label: 'Webhooks', Icon: IconWebhook },
      { to: '/try-it', label: 'Try it', Icon: IconPlayerPlay },
      { to: '/inbox', label: 'Inbox', Icon: IconInbox, forEditors: true },
    ],
  },
  {
    name: 'Organization',
    links: [
      { to: '/members', label: 'Members', Icon: IconUsers },
      { to: '/single-sign-on', label: 'Single sign-on', Icon: IconLogin2, forEditors: true },
      { to: '/workspaces', label: 'Workspaces', Icon: IconFolders },
      { to: '/audit', label: 'Audit log', Icon: IconHistory, forEditors: true },
    ],
  },
];

export function Navigation({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const { canEdit, mail } = useSession();
  return (
    <Stack component="nav" aria-label="Main" gap="md">
      <WorkspaceSwitcher />
      {GROUPS.map(({ name, links }) => (
        <div key={name} role="group" aria-label={name}>
          <div className={classes.group} aria-hidden>
            {name}
          </div>
          {links
            .filter(({ forEditors }) => canEdit || !forEditors)
            .filter(({ to }) => to !== '/inbox' || mail === 'inbox')
            .map(({ to, label, Icon }) => (
              <NavLink
                key={to}
                to={to}
                end={to === '/'}
                className={classes.link}
                onClick={onNavigate}
              >
                <Icon size={18} stroke={1.75} aria-hidden />
                {label}
              </NavLink>
            ))}
        </div>
      ))}
    </Stack>
  );
}

function WorkspaceSwitcher(): ReactNode {
  const { workspace, workspaces, switchWorkspace } = useSession();
  const section = useLocation().pathname.split('/')[1];
  const navigate = useNavigate();
  return (
    <NativeSelect
      label="Workspace"
      classNames={{ label: classes.group }}
      data={workspaces.map(({ id, name }) => ({ value: id, label: name }))}
      value={workspace.id}
      onChange={({ currentTarget }) => {
        switchWorkspace(currentTarget.value);
        // Ids and filters in the URL belong to the previous workspace, so they are dropped.
        void navigate(`/${section}`, { flushSync: true });
      }}
    />
  );
}
