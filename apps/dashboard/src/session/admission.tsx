import { Button, Divider, Group, NativeSelect, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { DoorLayout } from '../shell/door-layout.js';
import { RecoveryCodesDialog } from './second-factor/recovery-codes-dialog.js';
import { SetUpForm } from './second-factor/set-up-form.js';
import { useSession } from './use-session.js';
import { useSignOut } from './use-sign-out.js';

/** Shows what keeps a signed-in member from the dashboard, in place of it. */
export function Admission({ children }: { children: ReactNode }): ReactNode {
  const { isSuspended, lacksSecondFactor, organization, workspace, workspaces } = useSession();
  // Kept here, because the form that gets them is gone as soon as the session is admitted.
  const [codes, setCodes] = useState<string[]>();

  if (isSuspended) {
    return (
      <Barred title="This organization is suspended">
        <Text>
          Nothing of <b>{organization.name}</b> can be seen or changed until the operator of this
          service ends the suspension.
        </Text>
      </Barred>
    );
  }
  if (codes) {
    return (
      <DoorLayout title="Your second factor is on">
        <RecoveryCodesDialog codes={codes} onClose={() => setCodes(undefined)} />
      </DoorLayout>
    );
  }
  if (lacksSecondFactor) {
    return (
      <Barred title="Set up a second factor">
        <Text>
          <b>{organization.name}</b> requires one of every member.
        </Text>
        <SetUpForm onEnabled={setCodes} />
      </Barred>
    );
  }
  if (!workspaces.some(({ id }) => id === workspace.id)) return <WorkspaceGone />;
  return children;
}

function WorkspaceGone(): ReactNode {
  const { workspace, workspaces, switchWorkspace } = useSession();
  const [id, setId] = useState(workspaces[0]!.id);
  const section = useLocation().pathname.split('/')[1];
  const navigate = useNavigate();
  async function open(): Promise<void> {
    // Ids and filters in the URL belong to the deleted workspace.
    await navigate(`/${section}`, { flushSync: true });
    switchWorkspace(id);
  }
  return (
    <Barred title="This workspace was deleted">
      <Text>
        You were in <b>{workspace.name}</b>, which no longer exists.
      </Text>
      <NativeSelect
        label="Choose another"
        data={workspaces.map((each) => ({ value: each.id, label: each.name }))}
        value={id}
        onChange={({ currentTarget }) => setId(currentTarget.value)}
      />
      <Button onClick={() => void open()}>Open workspace</Button>
    </Barred>
  );
}

function Barred({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const { member } = useSession();
  const signOut = useSignOut();
  return (
    <DoorLayout title={title}>
      <Stack style={{ overflowWrap: 'anywhere' }}>
        {children}
        <Divider />
        <Group justify="space-between" wrap="nowrap">
          <Text size="sm" c="dimmed">
            {member.email}
          </Text>
          <Button variant="default" flex="none" onClick={signOut}>
            Sign out
          </Button>
        </Group>
      </Stack>
    </DoorLayout>
  );
}
