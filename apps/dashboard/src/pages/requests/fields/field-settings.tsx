import {
  Alert,
  Button,
  Checkbox,
  Group,
  NativeSelect,
  Stack,
  Textarea,
  TextInput,
  Title,
} from '@mantine/core';
import type { ReactNode } from 'react';
import { choices } from '../../../components/choices.js';
import { FinePrint } from '../../../components/fine-print.js';
import { NumberField } from '../../../components/number-field.js';
import { type Field, type FieldType, nameOf, ownFieldOf, signersOf } from '../draft/draft.js';
import type { Fault } from '../draft/faults.js';
import { FIELD_TYPES } from '../wording.js';
import { moved, resized } from './geometry.js';
import { LABEL_INPUT_ID } from './placed-field.js';
import type { FieldEditor } from './use-field-editor.js';

/** PDF has no fields for dates or initials, so forms use others for them. */
const USES: Partial<Record<FieldType, FieldType[]>> = {
  text: ['text', 'date', 'initials'],
  signature: ['signature', 'initials'],
};
const MEASURES = { x: 'Left', y: 'Top', width: 'Width', height: 'Height' } as const;

interface Props {
  editor: FieldEditor;
  field: Field;
  faults: Fault[];
}

export function FieldSettings({ editor, field, faults }: Props): ReactNode {
  const { draft } = editor;
  const set = (change: Partial<Field>): void => editor.put({ ...field, ...change });
  const refusals = faults.filter(({ key }) => key === field.key);
  const errorAt = (name: string): boolean => refusals.some(({ property }) => property === name);
  const own = ownFieldOf(draft, field);
  const uses = own && USES[own.type];

  return (
    <Stack
      component="section"
      aria-label="Selected field"
      gap="xs"
      onKeyDown={({ key }) => key === 'Escape' && editor.show(field)}
    >
      <Group justify="space-between">
        <Title order={2}>{FIELD_TYPES[field.type]}</Title>
        <Button variant="subtle" color="red" size="compact-sm" onClick={() => editor.remove(field)}>
          Delete field
        </Button>
      </Group>
      {refusals.map(({ message }) => (
        <Alert key={message} color="red" p="xs">
          {message}
        </Alert>
      ))}
      <TextInput
        id={LABEL_INPUT_ID}
        size="xs"
        label="Label"
        maxLength={255}
        value={field.label}
        error={errorAt('label')}
        onChange={({ currentTarget }) => set({ label: currentTarget.value })}
      />
      <NativeSelect
        size="xs"
        label="Filled in by"
        data={signersOf(draft).map((each) => ({ value: each.key, label: nameOf(draft, each) }))}
        value={field.personKey}
        onChange={({ currentTarget }) => set({ personKey: currentTarget.value })}
      />
      {uses && (
        <NativeSelect
          size="xs"
          label="Use it for"
          data={uses.map((value) => ({ value, label: FIELD_TYPES[value] }))}
          value={field.type}
          onChange={({ currentTarget }) =>
            set({ type: currentTarget.value as FieldType, value: '' })
          }
        />
      )}
      {field.type === 'choice' && !own && (
        <Textarea
          size="xs"
          label="Options, one on each line"
          rows={3}
          value={field.options.join('\n')}
          error={errorAt('options')}
          onChange={({ currentTarget }) =>
            set({ options: currentTarget.value.split('\n'), value: '' })
          }
        />
      )}
      <Preset field={field} error={errorAt('value')} onChange={(value) => set({ value })} />
      <Checkbox
        size="xs"
        label="Required"
        checked={field.required}
        onChange={({ currentTarget }) => set({ required: currentTarget.checked })}
      />
      {own ? (
        <FinePrint>This is the PDF’s own field “{own.fieldName}”, so it stays in place.</FinePrint>
      ) : (
        <Measures editor={editor} field={field} />
      )}
    </Stack>
  );
}

interface PresetProps {
  field: Field;
  error: boolean;
  onChange: (value: string | boolean) => void;
}

function Preset({ field, error, onChange }: PresetProps): ReactNode {
  const { type, value, options } = field;
  if (type === 'signature' || type === 'initials') return null;
  if (type === 'checkbox') {
    return (
      <Checkbox
        size="xs"
        label="Ticked at first"
        error={error}
        checked={value === true}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
    );
  }
  const input = {
    size: 'xs',
    label: 'Preset value',
    error,
    value: String(value),
    onChange: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  if (type !== 'choice') return <TextInput {...input} type={type} />;
  const labels = Object.fromEntries(options.map((each) => [each.trim(), each.trim()]));
  return <NativeSelect {...input} data={choices({ ...labels, '': 'None' }, 'None')} />;
}

/** A number is applied when its input is left, so that its first digit is not forced into range. */
function Measures({ editor, field }: Omit<Props, 'faults'>): ReactNode {
  const size = editor.pagesOf(field)[field.page - 1]!;
  const apply = (name: keyof typeof MEASURES, value: number): void => {
    const fit = name === 'x' || name === 'y' ? moved : resized;
    editor.put({ ...field, ...fit({ ...field, [name]: value }, size) });
  };
  return (
    <Group
      gap={6}
      grow
      wrap="nowrap"
      align="flex-start"
      role="group"
      aria-label="Position and size, in points"
    >
      {(Object.keys(MEASURES) as (keyof typeof MEASURES)[]).map((name) => (
        <NumberField
          key={name}
          size="xs"
          label={MEASURES[name]}
          value={Math.round(field[name])}
          lazy
          required
          min={0}
          onChange={(value) => apply(name, Number(value))}
        />
      ))}
    </Group>
  );
}
