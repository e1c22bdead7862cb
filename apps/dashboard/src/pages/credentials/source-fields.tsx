import { Checkbox, FileInput, NativeSelect, Text, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { choices } from '../../components/choices.js';
import { PasswordField } from '../../components/password-field.js';
import { PemInput } from '../../components/pem-input.js';
import type { Source } from './credential-source.js';

// Otherwise a browser fills in the member's own password.
const SECRET = { autoComplete: 'new-password' };

export function SourceFields({ form }: { form: UseFormReturnType<Source> }): ReactNode {
  const field = form.getInputProps;
  const password = (
    <PasswordField
      label="Password"
      description="If it has one. It is not stored."
      {...SECRET}
      {...field('password')}
    />
  );
  const keyAlias = (
    <TextInput
      label="Key alias"
      description="Only if several keys may sign."
      {...field('keyAlias')}
    />
  );
  switch (form.values.kind) {
    case 'pkcs12':
      return (
        <>
          <FileInput
            label="File"
            placeholder="Choose a .p12 or .pfx file"
            accept=".p12,.pfx"
            {...field('file')}
          />
          {password}
          {keyAlias}
        </>
      );
    case 'pem':
      return (
        <>
          <PemInput label="Private key" holds="PRIVATE KEY" {...field('privateKey')} />
          <PemInput
            label="Certificates"
            description="The whole chain, in any order: PEM, DER or .p7b."
            {...field('certificates')}
          />
          {password}
          {keyAlias}
        </>
      );
    case 'generated':
      return (
        <>
          <Text size="sm" c="dimmed">
            The key is made here and never leaves. You get a request to send to your certificate
            authority.
          </Text>
          <TextInput
            label="Subject"
            placeholder="CN=Example Seal, O=Example Ltd, C=DE"
            required
            {...field('subject')}
          />
          <NativeSelect
            label="Key type"
            data={choices({
              '': 'RSA 3072',
              rsa: 'RSA 2048',
              'rsa-4096': 'RSA 4096',
              ec: 'ECDSA P-256',
              'ec-p384': 'ECDSA P-384',
            })}
            {...field('keyType')}
          />
        </>
      );
    case 'sandbox':
      return (
        <>
          <Text size="sm" c="dimmed">
            Issued by this installation's own test authority, which nobody else trusts.
          </Text>
          <NativeSelect
            label="Key type"
            data={choices({ '': 'RSA 2048', ec: 'ECDSA P-256' })}
            {...field('keyType')}
          />
          <Checkbox
            label="Demand a one-time code for each signature"
            {...field('otp', { type: 'checkbox' })}
          />
        </>
      );
    case 'csc':
      return (
        <>
          <TextInput
            label="Signer"
            description="The name that your operator gave the provider."
            required
            {...field('signer')}
          />
          <TextInput label="Credential ID at the provider" required {...field('remoteId')} />
          <PasswordField
            label="Access token"
            description="Or leave it empty, and give the OAuth client."
            {...SECRET}
            {...field('accessToken')}
          />
          <TextInput label="Client ID" autoComplete="off" {...field('clientId')} />
          <PasswordField label="Client secret" {...SECRET} {...field('clientSecret')} />
          <PasswordField
            label="Refresh token"
            description="If the provider gives access only after a sign-in."
            {...SECRET}
            {...field('refreshToken')}
          />
          <PasswordField
            label="PIN"
            description="If the key has one."
            {...SECRET}
            {...field('pin')}
          />
          <PemInput
            label="TLS client certificate"
            description="Only if the provider demands one."
            required={false}
            {...field('clientCertificate')}
          />
          {form.values.clientCertificate && (
            <PemInput label="TLS client key" holds="PRIVATE KEY" {...field('clientKey')} />
          )}
        </>
      );
  }
}
