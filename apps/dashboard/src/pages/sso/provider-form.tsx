import { Checkbox, NativeSelect, Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Sso } from '#api-types';
import { api } from '../../api/call.js';
import { useSeen } from '../../api/use-seen.js';
import { SaveButton, useSubmit } from '../../components/form-submit.js';
import { PasswordField } from '../../components/password-field.js';
import { useSession } from '../../session/use-session.js';

const ROLES = [
  { value: 'member', label: 'Member' },
  { value: 'admin', label: 'Admin' },
];

type Values = Record<'issuer' | 'clientId' | 'clientSecret' | 'domains', string> &
  Pick<Sso, 'defaultRole' | 'required'>;

function valuesOf(sso: Sso | null): Values {
  const {
    issuer = '',
    clientId = '',
    domains = [],
    defaultRole = 'member',
    required = false,
  } = sso ?? {};
  return { issuer, clientId, clientSecret: '', domains: domains.join(', '), defaultRole, required };
}

export function ProviderForm({ sso }: { sso: Sso | null }): ReactNode {
  const { canEdit } = useSession();
  // Holds only the edited fields. The others show what is stored.
  const form = useForm<Partial<Values>>({ initialValues: {} });
  const seen = useSeen(sso, Object.keys(form.values).length > 0);
  const values = { ...valuesOf(seen), ...form.values };
  const field = (name: Exclude<keyof Values, 'required'>): object => ({
    ...form.getInputProps(name),
    value: values[name],
    disabled: !canEdit,
  });
  const submit = useSubmit(
    form,
    () =>
      api('PUT /v1/organization/sso', {
        seen: seen ?? {},
        body: {
          ...values,
          issuer: values.issuer.trim(),
          clientId: values.clientId.trim(),
          clientSecret: values.clientSecret.trim() || undefined,
          domains: values.domains.split(/[\s,;]+/).filter(Boolean),
        },
      }),
    { done: 'The settings are saved.', onSuccess: form.reset },
  );

  return (
    <form onSubmit={submit.onSubmit}>
      <Stack>
        <TextInput
          label="Issuer"
          description="A new issuer or client signs out everyone else who came through the old one."
          placeholder="https://login.example.com"
          required
          {...field('issuer')}
        />
        <TextInput label="Client id" autoComplete="off" required {...field('clientId')} />
        <PasswordField
          label="Client secret"
          description={sso && 'Leave it empty to keep the stored one.'}
          autoComplete="new-password"
          required={!sso}
          {...field('clientSecret')}
        />
        <TextInput
          label="Email domains"
          description="Anyone whom the provider lets through with a verified address in one of these becomes a member."
          placeholder="example.com, example.org"
          required
          {...field('domains')}
        />
        <NativeSelect
          label="Role of new members"
          description="An invitation's role comes first."
          data={ROLES}
          {...field('defaultRole')}
        />
        <Checkbox
          label="Require single sign-on"
          description="Passwords stop working, and whoever used one is signed out. Test the sign-in first. If the provider fails later, an admin API key or a link from the operator is the way back in."
          {...form.getInputProps('required', { type: 'checkbox' })}
          checked={values.required}
          disabled={!canEdit || !sso}
        />
        {canEdit && <SaveButton submit={submit}>Save settings</SaveButton>}
      </Stack>
    </form>
  );
}
