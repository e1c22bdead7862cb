import { NativeSelect, TextInput, Title } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { NewTemplate } from '#api-types';
import { api } from '../../api/call.js';
import { requireFreeName } from '../../api/free-name.js';
import { useWholeList } from '../../api/use-whole-list.js';
import { choices } from '../../components/choices.js';
import { FormDialog } from '../../components/form-dialog.js';
import { useSubmit } from '../../components/form-submit.js';
import { NumberField } from '../../components/number-field.js';
import { credentialLabels } from '../credentials/subject.js';
import {
  CERTIFICATIONS,
  COMMITMENTS,
  DIGESTS,
  FORMATS,
  LANES,
  LEVELS,
  PACKAGINGS,
  PROFILES,
  SERIALIZATIONS,
  SCHEMES,
  SIGNATURE_FORMATS,
} from '../signatures/wording.js';
import { AppearanceFields } from './appearance-fields.js';
import { EmptyFields } from './empty-fields.js';
import { groupProps, pathOf } from './template-faults.js';
import { changesOf, type StoredTemplate, valuesOf } from './template-values.js';

const PAIRS = { className: 'columns', style: { '--column-width': '14rem' } as object };
const UNSET = 'Not set';

/** Edits `template` if it is given, and otherwise creates a new one. */
export function TemplateDialog(props: {
  template?: StoredTemplate;
  onClose: () => void;
}): ReactNode {
  const { template, onClose } = props;
  const form = useForm({ initialValues: valuesOf(template) });
  const field = form.getInputProps;
  const credentials = credentialLabels(useWholeList('GET /v1/credentials').data);
  if (template?.credentialId) credentials[template.credentialId] ??= template.credentialId;
  const submit = useSubmit(
    form,
    async (values) => {
      await requireFreeName('GET /v1/templates', values.name, template?.name);
      return template
        ? api('PATCH /v1/templates/{id}', {
            id: template.id,
            seen: template,
            body: changesOf(values),
          })
        : api('POST /v1/templates', { body: changesOf(values) as NewTemplate });
    },
    { done: 'The template is saved.', onSuccess: onClose, pathOf },
  );
  return (
    <FormDialog
      title={template ? 'Change the template' : 'Create a template'}
      confirm="Save"
      wide
      submit={submit}
      onClose={onClose}
    >
      <TextInput label="Name" required data-autofocus {...field('name')} />
      <div {...PAIRS}>
        <NativeSelect
          label="Credential"
          data={choices(credentials, UNSET)}
          {...field('credentialId')}
        />
        <NativeSelect label="Format" data={choices(FORMATS, UNSET)} {...field('format')} />
        <NativeSelect label="Packaging" data={choices(PACKAGINGS, UNSET)} {...field('packaging')} />
        <NativeSelect
          label="Invoice profile"
          data={choices(PROFILES, UNSET)}
          {...field('profile')}
        />
        <NativeSelect
          label="Signature in a container"
          data={choices(SIGNATURE_FORMATS, UNSET)}
          {...field('signatureFormat')}
        />
        <NativeSelect
          label="JAdES form"
          data={choices(SERIALIZATIONS, UNSET)}
          {...field('serialization')}
        />
        <NativeSelect label="Level" data={choices(LEVELS, UNSET)} {...field('level')} />
        <NativeSelect label="Lane" data={choices(LANES, UNSET)} {...field('priority')} />
        <NumberField
          label="Seconds in the queue"
          placeholder="60 to 86,400"
          min={60}
          max={86_400}
          {...field('expiresInSeconds')}
        />
        <TextInput label="Callback URL" type="url" {...field('callbackUrl')} />
      </div>
      <Title order={3} mt="xs">
        Algorithms and policy
      </Title>
      <div {...PAIRS}>
        <NativeSelect label="Digest" data={choices(DIGESTS, UNSET)} {...field('digestAlgorithm')} />
        <NativeSelect
          label="RSA scheme"
          data={choices(SCHEMES, UNSET)}
          {...field('signatureScheme')}
        />
        <NativeSelect
          label="Commitment"
          data={choices(COMMITMENTS, UNSET)}
          {...field('commitment')}
        />
        <TextInput label="Signer's role" {...field('signerRole')} />
        <TextInput label="Policy OID" {...field('policy.id')} />
        <TextInput label="Policy address" type="url" {...field('policy.url')} />
        <TextInput label="Policy hash" placeholder="Base64 or hex" {...field('policy.hash')} />
        <NativeSelect
          label="Algorithm of that hash"
          data={[...Object.keys(DIGESTS), 'SHA-1']}
          {...field('policy.hashAlgorithm')}
        />
      </div>
      <Title order={3} mt="xs">
        For PDFs
      </Title>
      <div {...PAIRS}>
        <TextInput label="Reason" {...field('reason')} />
        <TextInput label="Location" {...field('location')} />
        <TextInput label="Contact" {...field('contactInfo')} />
        <TextInput label="Field name" {...field('fieldName')} />
        <NativeSelect label="Certify" data={choices(CERTIFICATIONS, 'No')} {...field('certify')} />
      </div>
      <AppearanceFields form={form} />
      <EmptyFields fields={form.values.emptyFields} {...groupProps(form, 'emptyFields')} />
    </FormDialog>
  );
}
