import { Button, Card, Group, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { SecondFactor } from '#dashboard-routes';
import { api } from '../../api/call.js';
import { useApi } from '../../api/hooks.js';
import { PageHeader } from '../../components/page-header.js';
import { QueryState } from '../../components/query-state.js';
import { Time } from '../../components/time.js';
import { useDialog } from '../../components/use-dialog.js';
import { PasswordDialog } from '../../session/second-factor/password-dialog.js';
import { RecoveryCodesDialog } from '../../session/second-factor/recovery-codes-dialog.js';
import { SetUpForm } from '../../session/second-factor/set-up-form.js';

export default function SecondFactorPage(): ReactNode {
  const factor = useApi('GET /dashboard/api/second-factor');
  const [isSettingUp, setSettingUp] = useState(false);
  const dialog = useDialog();

  function showCodes(codes: string[]): void {
    setSettingUp(false);
    dialog.show(<RecoveryCodesDialog codes={codes} onClose={dialog.close} />);
  }
  const replaceCodes = (
    <PasswordDialog
      title="Make new recovery codes?"
      confirm="Make codes"
      action={(body) => api('POST /dashboard/api/second-factor/recovery-codes', { body })}
      onSuccess={({ recoveryCodes }) => showCodes(recoveryCodes)}
      onClose={dialog.close}
    >
      The ones that you have now stop working.
    </PasswordDialog>
  );
  const turnOff = (
    <PasswordDialog
      title="Turn off your second factor?"
      confirm="Turn off"
      danger
      action={(body) => api('POST /dashboard/api/second-factor/disable', { body })}
      done="Your second factor is off."
      onClose={dialog.close}
    >
      You will then sign in without a code.
    </PasswordDialog>
  );

  return (
    <>
      <PageHeader
        title="Second factor"
        description="A code from your phone, asked for each time you sign in."
      />
      <Card maw="32rem">
        {isSettingUp ? (
          <Stack>
            <SetUpForm onEnabled={showCodes} />
            <Button variant="default" onClick={() => setSettingUp(false)}>
              Cancel
            </Button>
          </Stack>
        ) : (
          <QueryState query={factor}>
            {(state) => (
              <Stack>
                <Standing {...state} />
                <Group gap="xs">
                  <Button
                    variant={state.since ? 'default' : 'filled'}
                    onClick={() => setSettingUp(true)}
                  >
                    {state.since ? 'Use another app' : 'Set up'}
                  </Button>
                  {state.since && (
                    <Button variant="default" onClick={() => dialog.show(replaceCodes)}>
                      New recovery codes
                    </Button>
                  )}
                  {state.since && !state.isRequired && (
                    <Button variant="default" c="red" onClick={() => dialog.show(turnOff)}>
                      Turn off
                    </Button>
                  )}
                </Group>
              </Stack>
            )}
          </QueryState>
        )}
      </Card>
      {dialog.current}
    </>
  );
}

function Standing({ since, recoveryCodesLeft: left, isRequired }: SecondFactor): ReactNode {
  if (!since)
    return <Text>You have no second factor. Setting one up ends your other sessions.</Text>;
  return (
    <Text>
      On since <Time value={since} />. You have {left} recovery {left === 1 ? 'code' : 'codes'}{' '}
      left.
      {isRequired && ' Your organization requires a second factor, so you cannot turn it off.'}
    </Text>
  );
}
