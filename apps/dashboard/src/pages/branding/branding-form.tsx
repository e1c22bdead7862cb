import {
  Button,
  Card,
  FileButton,
  Group,
  Input,
  Stack,
  Textarea,
  TextInput,
  Title,
} from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Settings } from '#api-types';
import { api } from '../../api/call.js';
import { useSeen } from '../../api/use-seen.js';
import { SaveButton, useSubmit } from '../../components/form-submit.js';
import { useSession } from '../../session/use-session.js';
import {
  type Branding,
  DEFAULT_COLOR,
  MailPreview,
  PagePreview,
  SAMPLE_TITLE,
  SamplePage,
} from './previews.js';

type Edits = Partial<Record<keyof Branding | 'embedOrigins', string>>;

const MAX_LOGO_BYTES = 20 * 1024 ** 2;
const COLOR = /^#[\da-f]{6}$/i;

/** An emptied input removes its setting. */
function brandingOf({ embedOrigins, ...edits }: Edits): Partial<Branding> {
  return Object.fromEntries(
    Object.entries(edits).map(([name, text]) => [name, text.trim() || null]),
  );
}

export function BrandingForm({ settings }: { settings: Settings }): ReactNode {
  const { canEdit, organization } = useSession();
  // Holds only the edited fields, so that saving one does not undo someone else's change.
  const form = useForm<Edits>({ initialValues: {} });
  const seen = useSeen(settings, Object.keys(form.values).length > 0);
  const stored = { ...settings.branding, embedOrigins: settings.embedOrigins.join('\n') };
  const field = (name: keyof Edits): object => ({
    ...form.getInputProps(name),
    value: form.values[name] ?? stored[name] ?? '',
    disabled: !canEdit,
  });
  const submit = useSubmit(
    form,
    (edits) =>
      api('PATCH /v1/settings', {
        seen,
        body: {
          branding: brandingOf(edits),
          embedOrigins: edits.embedOrigins?.split(/[\s,]+/).filter(Boolean),
        },
      }),
    {
      done: 'The branding is saved.',
      onSuccess: form.reset,
      pathOf: (field) => field.replace('branding.', ''),
    },
  );
  const edited = { ...settings.branding, ...brandingOf(form.values) };
  const shown = { ...edited, color: COLOR.test(edited.color ?? '') ? edited.color : null };

  function readLogo(file: File | null): void {
    if (!file) return;
    if (!/^image\/(png|jpeg)$/.test(file.type) || file.size > MAX_LOGO_BYTES) {
      return form.setFieldError('logo', 'Choose a PNG or JPEG of up to 20 MiB.');
    }
    const reader = new FileReader();
    reader.onload = () => form.setFieldValue('logo', reader.result as string);
    reader.readAsDataURL(file);
  }

  return (
    <div className="columns" style={{ alignItems: 'start' }}>
      <Card component="form" onSubmit={submit.onSubmit}>
        <Stack gap="sm">
          <TextInput
            label="Name"
            description="Who the mail is from."
            placeholder={organization.name}
            {...field('name')}
          />
          {canEdit && (
            <Input.Wrapper label="Logo" labelElement="div" error={form.errors.logo}>
              <Group gap="xs" my={4}>
                <FileButton key={shown.logo} accept="image/png,image/jpeg" onChange={readLogo}>
                  {(picker) => (
                    <Button {...picker} variant="default" size="xs">
                      Choose a PNG or JPEG
                    </Button>
                  )}
                </FileButton>
                {shown.logo && (
                  <Button variant="subtle" size="xs" onClick={() => form.setFieldValue('logo', '')}>
                    Remove logo
                  </Button>
                )}
              </Group>
            </Input.Wrapper>
          )}
          <TextInput
            label="Colour"
            placeholder={DEFAULT_COLOR}
            leftSectionWidth={44}
            leftSection={
              <input
                type="color"
                aria-label="Pick a colour"
                style={{ width: 30, height: 26, padding: 0, border: 0, background: 'none' }}
                disabled={!canEdit}
                value={shown.color ?? DEFAULT_COLOR}
                onChange={({ currentTarget }) => form.setFieldValue('color', currentTarget.value)}
              />
            }
            {...field('color')}
          />
          <TextInput label="Address for replies" inputMode="email" {...field('replyTo')} />
          <Textarea
            label="Consent text"
            description="What people agree to. Leave it empty for the standard text in their language."
            rows={3}
            {...field('consentText')}
          />
          <Textarea
            label="Sites that may embed the signing page"
            description="One on each line. No other site can show the page in a frame."
            placeholder="https://app.example.com"
            rows={2}
            {...field('embedOrigins')}
          />
          {canEdit && <SaveButton submit={submit}>Save branding</SaveButton>}
        </Stack>
      </Card>
      <Stack gap="xs">
        <Title order={2}>The mail</Title>
        <MailPreview branding={shown} />
        <Title order={2} mt="sm">
          The signing page
        </Title>
        <PagePreview branding={shown} title={SAMPLE_TITLE}>
          <SamplePage />
        </PagePreview>
      </Stack>
    </div>
  );
}
