import { Button, Card } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Workspace } from '#api-types';
import { useApi, useList } from '../../api/hooks.js';
import { ActionsMenu } from '../../components/actions-menu.js';
import { CreateButton } from '../../components/create-button.js';
import { type Column, PagedTable } from '../../components/data-table.js';
import { Mono } from '../../components/fine-print.js';
import { PageHeader } from '../../components/page-header.js';
import { QueryState } from '../../components/query-state.js';
import { RowName } from '../../components/row-name.js';
import { Time } from '../../components/time.js';
import { Section } from '../../components/section.js';
import { useDialog } from '../../components/use-dialog.js';
import { useSession } from '../../session/use-session.js';
import { SettingsForm } from './settings-form.js';
import { TrustedLists } from './trusted-lists.js';
import { TrustedRoots } from './trusted-roots.js';
import { DeleteWorkspaceDialog, WorkspaceDialog } from './workspace-dialogs.js';

export default function Workspaces(): ReactNode {
  const { canEdit, workspace: chosen, workspaces, switchWorkspace } = useSession();
  const list = useList('GET /v1/workspaces');
  const settings = useApi('GET /v1/settings');
  const dialog = useDialog();
  const { show, close } = dialog;

  const actionsOf = (workspace: Workspace): ReactNode => (
    <>
      {workspace.id !== chosen.id && (
        <Button variant="default" size="xs" onClick={() => switchWorkspace(workspace.id)}>
          Switch to it
        </Button>
      )}
      {canEdit && (
        <ActionsMenu
          of={workspace.name}
          actions={[
            {
              label: 'Rename',
              run: () => show(<WorkspaceDialog workspace={workspace} dialog={dialog} />),
            },
            workspaces.length > 1 && {
              label: 'Delete',
              danger: true,
              run: () => show(<DeleteWorkspaceDialog workspace={workspace} onClose={close} />),
            },
          ]}
        />
      )}
    </>
  );
  const columns: Column<Workspace>[] = [
    {
      header: 'Name',
      cell: ({ id, name }) => <RowName name={name} mark={id === chosen.id && 'Current'} />,
    },
    { header: 'Id', cell: ({ id }) => <Mono>{id}</Mono> },
    { header: 'Created', cell: ({ createdAt }) => <Time value={createdAt} /> },
    { header: 'Actions', actions: true, cell: actionsOf },
  ];

  return (
    <>
      <PageHeader
        title="Workspaces"
        description="Each has its own keys, credentials and signatures. They share the organization's limits."
      >
        <CreateButton onClick={() => show(<WorkspaceDialog dialog={dialog} />)}>
          Create workspace
        </CreateButton>
      </PageHeader>
      <PagedTable label="Workspaces" list={list} columns={columns} empty={null} />
      <Section title={`Settings of ${chosen.name}`}>
        <QueryState query={settings}>
          {(data) => (
            <Card>
              <SettingsForm settings={data} />
            </Card>
          )}
        </QueryState>
      </Section>
      {settings.data && <TrustedLists chosen={settings.data.trustedLists} />}
      {settings.data && <TrustedRoots settings={settings.data} />}
      {dialog.current}
    </>
  );
}
