import { Alert, NativeSelect, Stack } from '@mantine/core';
import { useForm } from '@mantine/form';
import { notifications } from '@mantine/notifications';
import type { ReactNode } from 'react';
import type { Settings, SettingsChangesInput } from '#api-types';
import type { RetentionForecast } from '#dashboard-routes';
import { api } from '../../api/call.js';
import { useSeen } from '../../api/use-seen.js';
import { useWholeList } from '../../api/use-whole-list.js';
import { choices, namesById } from '../../components/choices.js';
import { SaveButton, useSubmit } from '../../components/form-submit.js';
import { NumberField } from '../../components/number-field.js';
import { Time } from '../../components/time.js';
import { useDialog } from '../../components/use-dialog.js';
import { useSession } from '../../session/use-session.js';
import { credentialLabels } from '../credentials/subject.js';
import { formatDays, RetentionDialog } from './retention-dialog.js';

type Edits = Partial<{
  defaultCredentialId: string;
  defaultTemplateId: string;
  retentionDays: number;
  signingRequestRetentionDays: number | '';
}>;

function changesOf(edits: Edits): SettingsChangesInput {
  const entries = Object.entries(edits).map(([name, value]) => [name, value === '' ? null : value]);
  return Object.fromEntries(entries) as SettingsChangesInput;
}

/** What the changes would erase, if they shorten a retention. */
async function forecastOf(
  changes: SettingsChangesInput,
  settings: Settings,
): Promise<RetentionForecast | undefined> {
  const changed = (name: 'retentionDays' | 'signingRequestRetentionDays'): number | undefined =>
    changes[name] === settings[name] ? undefined : (changes[name] ?? undefined);
  const forecast = await api('GET /dashboard/api/retention-forecast', {
    query: {
      retentionDays: changed('retentionDays'),
      signingRequestRetentionDays: changed('signingRequestRetentionDays'),
    },
  });
  return (forecast.documents ?? forecast.requests) ? forecast : undefined;
}

export function SettingsForm({ settings }: { settings: Settings }): ReactNode {
  const { canEdit } = useSession();
  const credentials = credentialLabels(useWholeList('GET /v1/credentials').data);
  const templates = useWholeList('GET /v1/templates').data ?? [];
  // Holds only the edited fields, so that saving one does not undo someone else's change to
  // another.
  const form = useForm<Edits>({ initialValues: {} });
  const seen = useSeen(settings, Object.keys(form.values).length > 0);
  const field = (name: keyof Edits): object => ({
    ...form.getInputProps(name),
    value: form.values[name] ?? settings[name] ?? '',
    disabled: !canEdit,
  });
  const dialog = useDialog();
  const submit = useSubmit(
    form,
    async (edits) => {
      const body = changesOf(edits);
      const save = async (): Promise<Settings> => {
        const saved = await api('PATCH /v1/settings', { seen, body });
        notifications.show({ message: 'The settings are saved.', color: 'green' });
        return saved;
      };
      const forecast = await forecastOf(body, seen);
      if (!forecast) return save();
      dialog.show(
        <RetentionDialog
          forecast={forecast}
          save={save}
          onSaved={form.reset}
          onClose={dialog.close}
        />,
      );
      return null;
    },
    { onSuccess: (saved) => saved && form.reset() },
  );
  return (
    <>
      <form onSubmit={submit.onSubmit}>
        <Stack>
          <div className="columns" style={{ '--column-width': '16rem' } as object}>
            <NativeSelect
              label="Default credential"
              description="Signs when neither a request nor its template names one."
              data={choices(credentials, 'None')}
              {...field('defaultCredentialId')}
            />
            <NativeSelect
              label="Default template"
              description="Applies when a request names none."
              data={choices(namesById(templates), 'None')}
              {...field('defaultTemplateId')}
            />
            <NumberField
              label="Retention in days"
              description="Older documents are erased for good. A shorter time takes effect after 7 days."
              required
              min={1}
              {...field('retentionDays')}
            />
            <NumberField
              label="Days to keep ended requests"
              description="Then a signing request is erased, with its files and evidence."
              placeholder="Until they are erased by hand"
              min={1}
              {...field('signingRequestRetentionDays')}
            />
          </div>
          {settings.retentionEffectiveAt && (
            <Alert color="yellow" role="status">
              From <Time value={settings.retentionEffectiveAt} />, documents older than{' '}
              {formatDays(settings.retentionDays)} are erased for good. To keep them, raise the
              retention before then.
            </Alert>
          )}
          {settings.signingRequestRetentionEffectiveAt && (
            <Alert color="yellow" role="status">
              From <Time value={settings.signingRequestRetentionEffectiveAt} />, requests that ended
              longer ago than this are erased for good. To keep them, raise or clear the number
              before then.
            </Alert>
          )}
          {canEdit && <SaveButton submit={submit}>Save settings</SaveButton>}
        </Stack>
      </form>
      {dialog.current}
    </>
  );
}
