import { Button, NativeSelect, Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import type { Credential } from '#api-types';
import type { Answer } from '../../api/call.js';
import { useApi } from '../../api/hooks.js';
import { useWholeList } from '../../api/use-whole-list.js';
import { PasswordField } from '../../components/password-field.js';
import { QueryState } from '../../components/query-state.js';
import { choices, namesById } from '../../components/choices.js';
import { credentialLabels } from '../credentials/subject.js';
import {
  EXTENSIONS,
  FORMATS,
  LEVELS,
  PACKAGINGS,
  PROFILES,
  SIGNATURE_FORMATS,
  SERIALIZATIONS,
} from '../signatures/wording.js';
import type { StoredTemplate } from '../templates/template-values.js';
import { CodeInput } from './code-input.js';
import { CurlExample } from './curl-example.js';
import { uploadOf } from './curl-line.js';
import { DropZone } from '../../components/drop-zone.js';
import { SigningOutcome } from './signing-outcome.js';
import { usePlacements } from './use-placements.js';
import { useSigning } from './use-signing.js';

/**
 * The form waits for the defaults to load, so that it shows the values that the service will use.
 */
export function SignPanel({ credentials }: { credentials: Credential[] }): ReactNode {
  const settings = useApi('GET /v1/settings');
  const templates = useWholeList('GET /v1/templates');
  return (
    <QueryState query={settings}>
      {(defaults) => (
        <QueryState query={templates}>
          {(all) => <SignForm credentials={credentials} settings={defaults} templates={all} />}
        </QueryState>
      )}
    </QueryState>
  );
}

interface Props {
  credentials: Credential[];
  settings: Answer<'GET /v1/settings'>;
  templates: StoredTemplate[];
}

function SignForm({ credentials, settings, templates }: Props): ReactNode {
  const [files, setFiles] = useState<File[]>([]);
  const [file] = files;
  const form = useForm({
    initialValues: {
      credentialId: '',
      templateId: '',
      format: '',
      packaging: '',
      profile: '',
      signatureFormat: '',
      serialization: '',
      level: '',
      reason: '',
      documentPassword: '',
      certificateOtp: '',
    },
  });
  const placements = usePlacements();
  const field = form.getInputProps;

  const template = templates.find(
    ({ id }) => id === (form.values.templateId || settings.defaultTemplateId),
  );
  const format = (form.values.format || (template?.format ?? 'pades')) as keyof typeof FORMATS;
  const [isPdf, isXml] = [format === 'pades', format === 'xades'];
  const isContainer = format === 'asice' || format === 'asics';
  const isJson = format === 'jades';
  const { enveloping, detached } = PACKAGINGS;
  const packagings: Record<string, string> = isXml
    ? PACKAGINGS
    : format === 'cades' || isJson
      ? { detached, enveloping }
      : {};
  // The service refuses another format's options, so those of hidden inputs are not sent.
  const values = {
    ...form.values,
    ...(isPdf ? placements.options : { reason: '' }),
    ...(!isXml && { profile: '' }),
    ...(!isContainer && { signatureFormat: '' }),
    ...(!isJson && { serialization: '' }),
    ...(!(form.values.packaging in packagings) && { packaging: '' }),
  };
  const signing = useSigning(values);
  const isP7m = format === 'cades' && (values.packaging || template?.packaging) === 'enveloping';
  const isJws = isJson && (values.serialization || template?.serialization) === 'compact';
  const defaultId = template?.credentialId ?? settings.defaultCredentialId ?? '';
  const credential = credentials.find(({ id }) => id === (values.credentialId || defaultId));
  const labels = credentialLabels(credentials);
  const fileName = file?.name ?? 'document.pdf';
  const needsCode = credential?.requiresOtp;
  const needsPassword = signing.reason === 'password-required' || values.documentPassword !== '';

  function choose(all: File[]): void {
    const chosen = all[0]!;
    setFiles(all);
    signing.reset();
    form.setFieldValue('documentPassword', '');
    if (all.length > 1 || (isPdf && /\.(asice|sce|bdoc|edoc)$/i.test(chosen.name)))
      return form.setFieldValue('format', 'asice');
    if (isPdf && /\.(asics|scs)$/i.test(chosen.name)) form.setFieldValue('format', 'asics');
    if (isPdf && /\.xml$/i.test(chosen.name)) form.setFieldValue('format', 'xades');
    if (isPdf && /\.(json|jws)$/i.test(chosen.name)) form.setFieldValue('format', 'jades');
    if (isPdf && /\.p7m$/i.test(chosen.name))
      form.setValues({ format: 'cades', packaging: 'enveloping' });
    if (isXml && !values.packaging && /\.pdf$/i.test(chosen.name)) form.setFieldValue('format', '');
  }

  function clear(): void {
    setFiles([]);
    signing.reset();
  }

  function sign(): void {
    if (!file || !signing.canSend) return;
    signing.send(
      uploadOf(files, { ...values, certificateOtp: needsCode ? values.certificateOtp : '' }),
    );
    form.setFieldValue('certificateOtp', '');
  }

  return (
    <Stack
      component="form"
      onSubmit={(event) => {
        event.preventDefault();
        sign();
      }}
    >
      <DropZone
        prompt="Drop a file to sign"
        file={file}
        others={files.slice(1).length}
        onFiles={choose}
        onRefused={clear}
      />
      <div className="columns" style={{ '--column-width': '12rem' } as object}>
        <NativeSelect
          label="Credential"
          data={choices(labels, `Default: ${labels[defaultId] ?? 'none'}`)}
          {...field('credentialId')}
        />
        <NativeSelect
          label="Template"
          data={choices(namesById(templates), 'Default')}
          {...field('templateId')}
        />
        <NativeSelect
          label="Level"
          data={choices(LEVELS, `Default: ${template?.level ?? 'B'}`)}
          {...field('level')}
        />
        <NativeSelect
          label="Format"
          data={choices(FORMATS, `Default: ${FORMATS[template?.format ?? 'pades']}`)}
          {...field('format')}
        />
        {isPdf && <TextInput label="Reason" placeholder="Optional" {...field('reason')} />}
        {'detached' in packagings && (
          <NativeSelect
            label="Packaging"
            data={choices(packagings, 'Default')}
            {...field('packaging')}
          />
        )}
        {isJson && (
          <NativeSelect
            label="JAdES form"
            data={choices(SERIALIZATIONS, 'Default')}
            {...field('serialization')}
          />
        )}
        {isXml && (
          <NativeSelect
            label="Invoice profile"
            data={choices(PROFILES, 'Default')}
            {...field('profile')}
          />
        )}
        {isContainer && (
          <NativeSelect
            label="Signature"
            data={choices(SIGNATURE_FORMATS, 'Default')}
            {...field('signatureFormat')}
          />
        )}
      </div>
      {isPdf && placements.inputsWith({ credentialId: credential?.id })}
      {needsPassword && (
        <PasswordField
          label="The PDF's password"
          autoComplete="new-password"
          autoFocus
          {...field('documentPassword')}
        />
      )}
      {needsCode && (
        <CodeInput key={credential.id} credentialId={credential.id} {...field('certificateOtp')} />
      )}
      <Button type="submit" disabled={!file || !signing.canSend} loading={signing.isBusy}>
        Sign
      </Button>
      <SigningOutcome signing={signing} />
      <CurlExample
        key={JSON.stringify([files.map(({ name }) => name), values])}
        path="/v1/signatures"
        fileName={file ? files.map(({ name }) => name) : fileName}
        output={`signed-${fileName}${isP7m ? '.p7m' : isJws ? '.jws' : EXTENSIONS[format]}`}
        options={{ ...values, certificateOtp: needsCode ? 'needed' : '' }}
      />
    </Stack>
  );
}
