import { Checkbox, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Signature } from '#api-types';
import { api } from '../../api/call.js';
import { ConfirmDialog } from '../../components/confirm-dialog.js';
import { FormDialog } from '../../components/form-dialog.js';
import { useSubmit } from '../../components/form-submit.js';

interface Props {
  signature: Signature;
  onClose: () => void;
}

const WHEN_FREED = 'A request with this reference is then signed and billed again.';

/** A failed signature has already released its reference. */
export function mayHoldReference({ status, document }: Signature): boolean {
  return status === 'DONE' && document.reference !== null;
}

export function EraseDialog({ signature, onClose }: Props): ReactNode {
  const form = useForm({ initialValues: { releaseReference: false } });
  const submit = useSubmit(
    form,
    (query) => api('DELETE /v1/signatures/{id}', { id: signature.id, query }),
    { done: 'The content is erased.', onSuccess: onClose },
  );
  return (
    <FormDialog
      title="Erase this signature's content?"
      confirm="Erase for good"
      danger
      submit={submit}
      onClose={onClose}
    >
      <Text>
        The document, the signed file, the name and the metadata are erased. Its id, reference,
        status, times and hashes stay.
      </Text>
      {mayHoldReference(signature) && (
        <Checkbox
          label="Also free its reference"
          description={`${WHEN_FREED} Otherwise it is told that the signature was erased.`}
          {...form.getInputProps('releaseReference', { type: 'checkbox' })}
        />
      )}
    </FormDialog>
  );
}

export function ReleaseDialog({ signature: { id }, onClose }: Props): ReactNode {
  return (
    <ConfirmDialog
      title="Free this signature's reference?"
      confirm="Free the reference"
      action={() => api('DELETE /v1/signatures/{id}', { id, query: { releaseReference: true } })}
      done="This signature no longer holds the reference."
      onClose={onClose}
    >
      {WHEN_FREED}
    </ConfirmDialog>
  );
}
