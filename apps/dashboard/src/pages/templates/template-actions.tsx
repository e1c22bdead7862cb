import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Template } from '#api-types';
import { api } from '../../api/call.js';
import { useAction, useApi } from '../../api/hooks.js';
import { ActionsMenu } from '../../components/actions-menu.js';
import { ConfirmDialog } from '../../components/confirm-dialog.js';
import { useDialog } from '../../components/use-dialog.js';
import { TemplateDialog } from './template-dialog.js';

export function TemplateActions(props: { template: Template; isDefault: boolean }): ReactNode {
  const {
    template: { id, name },
    isDefault,
  } = props;
  const { current, show, close } = useDialog();
  // List rows do not include the image, so saving a template from its row would remove the image.
  const change = useAction(() => api('GET /v1/templates/{id}', { id }), {
    onSuccess: (whole) => show(<TemplateDialog template={whole} onClose={close} />),
  });
  const settings = useApi('GET /v1/settings', undefined, { enabled: false }).data;
  const setDefault = useAction(
    async (defaultTemplateId: string | null) =>
      api('PATCH /v1/settings', {
        seen: settings ?? (await api('GET /v1/settings')),
        body: { defaultTemplateId },
      }),
    { done: 'The default template is changed.' },
  );
  const remove = (
    <ConfirmDialog
      title="Delete this template?"
      confirm="Delete"
      danger
      action={() => api('DELETE /v1/templates/{id}', { id })}
      done="The template is deleted."
      onClose={close}
    >
      Requests that name <b>{name}</b> will be refused. Signatures that already wait keep its
      options.
    </ConfirmDialog>
  );
  return (
    <>
      <Button variant="default" size="xs" onClick={() => change.mutate()}>
        Change
      </Button>
      <ActionsMenu
        of={name}
        actions={[
          {
            label: isDefault ? 'Stop using as default' : 'Make default',
            run: () => setDefault.mutate(isDefault ? null : id),
          },
          { label: 'Delete', danger: true, run: () => show(remove) },
        ]}
      />
      {current}
    </>
  );
}
