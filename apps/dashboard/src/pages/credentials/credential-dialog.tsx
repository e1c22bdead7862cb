import { NativeSelect, Text } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Credential } from '#api-types';
import { api } from '../../api/call.js';
import { FormDialog } from '../../components/form-dialog.js';
import { useSubmit } from '../../components/form-submit.js';
import { EMPTY_SOURCE, formOf, KINDS, type Source } from './credential-source.js';
import { IssuedFields } from './issued-fields.js';
import { SourceFields } from './source-fields.js';
import { commonNameOf } from './subject.js';

/** A renewed credential keeps its signer. */
function kindsFor(renewed?: Credential): Source['kind'][] {
  if (!renewed) return ['pkcs12', 'pem', 'generated', 'csc', 'sandbox'];
  if (renewed.kind === 'generated') return ['generated', 'pkcs12', 'pem'];
  return renewed.kind === 'csc' ? ['csc'] : ['pkcs12', 'pem', 'sandbox'];
}

/** Renews the credential `renewed` if it is given, and otherwise adds a new one. */
export function CredentialDialog(props: { renewed?: Credential; onClose: () => void }): ReactNode {
  const { renewed, onClose } = props;
  // RSA is the service's default, which the form holds as no value.
  const keyType = renewed?.keyType === 'ec' ? 'ec' : '';
  const form: UseFormReturnType<Source> = useForm<Source>({
    initialValues: {
      ...EMPTY_SOURCE,
      keyType,
      ...(renewed && {
        kind: renewed.kind as Source['kind'],
        signer: renewed.signer,
        otp: renewed.requiresOtp,
      }),
    },
    // Each kind has key types of its own.
    onValuesChange: ({ kind }, before) => {
      if (kind !== before.kind) form.setFieldValue('keyType', keyType);
    },
    validate: { file: (file, { kind }) => (kind === 'pkcs12' && !file ? 'Choose a file.' : null) },
  });
  const certified = form.values.kind === 'generated' ? renewed : undefined;
  const isFirst = certified?.status === 'certificate-pending';
  const submit = useSubmit(
    form,
    (source) =>
      renewed
        ? api('PUT /v1/credentials/{id}', {
            id: renewed.id,
            seen: renewed,
            body: formOf(source, true),
          })
        : api('POST /v1/credentials', { body: formOf(source) }),
    {
      done: `The credential is ${isFirst ? 'ready to sign' : renewed ? 'renewed' : 'added'}.`,
      onSuccess: onClose,
    },
  );
  return (
    <FormDialog
      title={
        isFirst ? 'Add the certificate' : renewed ? 'Renew the credential' : 'Add a credential'
      }
      confirm={renewed && !isFirst ? 'Renew' : 'Add'}
      submit={submit}
      onClose={onClose}
    >
      {renewed && !certified && (
        <Text size="sm">
          This replaces the key and certificates of <b>{commonNameOf(renewed.subject)}</b>. Its id
          stays, so integrations need no change.
        </Text>
      )}
      <NativeSelect
        label="Kind"
        data={kindsFor(renewed).map((kind) => ({ value: kind, label: KINDS[kind] }))}
        data-autofocus
        {...form.getInputProps('kind')}
      />
      {certified ? (
        <IssuedFields credential={certified} form={form} />
      ) : (
        <SourceFields key={form.values.kind} form={form} />
      )}
    </FormDialog>
  );
}
