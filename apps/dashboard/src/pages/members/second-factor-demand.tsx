import { Button, Card, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api } from '../../api/call.js';
import { useApi } from '../../api/hooks.js';
import { useDialog } from '../../components/use-dialog.js';
import { Section } from '../../components/section.js';
import { PasswordDialog } from '../../session/second-factor/password-dialog.js';
import { useSession } from '../../session/use-session.js';

const REQUIRE = {
  title: 'Require a second factor?',
  confirm: 'Require it',
  done: 'A second factor is now required.',
  children:
    'From now on, anyone without one can do nothing but set it up, you included. ' +
    'This also applies after single sign-on. API keys are not affected.',
};
const RELEASE = {
  title: 'Stop requiring a second factor?',
  confirm: 'Stop requiring it',
  done: 'A second factor is now optional.',
  children: 'Members keep theirs, but can turn it off. New members need none.',
};

export function SecondFactorDemand(): ReactNode {
  const { member } = useSession();
  const { data } = useApi('GET /dashboard/api/second-factor');
  const dialog = useDialog();
  if (!data) return null;

  const wording = data.isRequired ? RELEASE : REQUIRE;
  const isRequired = !data.isRequired;
  const change = (
    <PasswordDialog
      {...wording}
      action={(body) =>
        api('POST /dashboard/api/second-factor/demand', { body: { ...body, isRequired } })
      }
      onClose={dialog.close}
    />
  );
  return (
    <Section title="Second factor" description="Only an owner changes this.">
      <Card>
        <Group justify="space-between">
          <Text size="sm">
            {data.isRequired
              ? 'Required of everyone, also after single sign-on.'
              : 'Optional. Each member can set one up from their account menu.'}
          </Text>
          {member.role === 'owner' && (
            <Button variant="default" onClick={() => dialog.show(change)}>
              {wording.confirm}
            </Button>
          )}
        </Group>
      </Card>
      {dialog.current}
    </Section>
  );
}
