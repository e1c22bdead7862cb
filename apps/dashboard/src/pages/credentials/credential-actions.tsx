import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Credential } from '#api-types';
import { api } from '../../api/call.js';
import { useAction } from '../../api/hooks.js';
import { ActionsMenu } from '../../components/actions-menu.js';
import { ConfirmDialog } from '../../components/confirm-dialog.js';
import { useDialog } from '../../components/use-dialog.js';
import { CredentialDialog } from './credential-dialog.js';
import { OPERATOR_KINDS } from './credential-source.js';
import { commonNameOf } from './subject.js';
import type { Defaults } from './use-defaults.js';

export function CredentialActions(props: {
  credential: Credential;
  defaults: Defaults;
}): ReactNode {
  const { credential, defaults } = props;
  const { overriding } = defaults;
  const isDefault = credential.id === defaults.credentialId;
  const { id, kind, subject } = credential;
  const isPending = credential.status === 'certificate-pending';
  const { current, show, close } = useDialog();
  const setDefault = async (): Promise<void> => {
    const seen = defaults.settings ?? (await api('GET /v1/settings'));
    await api('PATCH /v1/settings', {
      seen,
      body: { defaultCredentialId: id },
    });
    if (!overriding) return;
    await api('PATCH /v1/templates/{id}', {
      id: overriding.id,
      seen: overriding,
      body: { credentialId: null },
    });
  };
  const done = 'It is now the default credential.';
  const makeDefault = useAction(setDefault, { done });
  const takeOver = overriding && (
    <ConfirmDialog
      title="Change the default template too?"
      confirm="Make default"
      action={setDefault}
      done={done}
      onClose={close}
    >
      The default template, <b>{overriding.name}</b>, names another credential, which would go on
      signing. From now on it will name none, and sign with the default credential.
    </ConfirmDialog>
  );
  const remove = (
    <ConfirmDialog
      title="Delete this credential?"
      confirm="Delete"
      danger
      action={() => api('DELETE /v1/credentials/{id}', { id })}
      done="The credential is deleted."
      onClose={close}
    >
      <b>{commonNameOf(subject)}</b> is erased for good, and signatures that wait for it fail.
      {isDefault &&
        ' It is the default: until there is another, each request must name a credential.'}
    </ConfirmDialog>
  );
  return (
    <>
      {!OPERATOR_KINDS.includes(kind) && (
        <Button
          variant="default"
          size="xs"
          onClick={() => show(<CredentialDialog renewed={credential} onClose={close} />)}
        >
          {isPending ? 'Add certificate' : 'Renew'}
        </Button>
      )}
      <ActionsMenu
        of={commonNameOf(subject)}
        actions={[
          !isDefault &&
            !isPending &&
            !defaults.isLoading && {
              label: 'Make default',
              run: () => (takeOver ? show(takeOver) : makeDefault.mutate()),
            },
          { label: 'Delete', danger: true, run: () => show(remove) },
        ]}
      />
      {current}
    </>
  );
}
