import { NativeSelect, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { choices } from '../../components/choices.js';
import { NumberField } from '../../components/number-field.js';
import { type PlacementValues, RECTANGLE } from './placement-values.js';

const ORIGINS: Record<PlacementValues['origin'], string> = {
  'top-left': 'The top left corner',
  'top-right': 'The top right corner',
  'bottom-left': 'The bottom left corner',
  'bottom-right': 'The bottom right corner',
  anchor: 'Words in the document',
};

interface Props<Values> {
  values: Values;
  onChange: (values: Values) => void;
}

export function PlacementFields<Values extends PlacementValues>({
  values,
  onChange,
}: Props<Values>): ReactNode {
  const { origin } = values;
  const labels = {
    page: 'Page',
    occurrence: 'Occurrence',
    x: origin.endsWith('right') ? 'From right' : 'From left',
    y: origin.startsWith('bottom') ? 'From bottom' : 'From top',
    width: 'Width',
    height: 'Height',
  };
  const set = (part: keyof PlacementValues, value: number | string): void =>
    onChange({ ...values, [part]: value });
  return (
    <>
      <div className="columns" style={{ '--column-width': '14rem' } as object}>
        <NativeSelect
          label="Measured from"
          data={choices(ORIGINS)}
          value={origin}
          onChange={(event) => set('origin', event.currentTarget.value)}
        />
        {origin === 'anchor' && (
          <TextInput
            label="Words to find"
            required
            value={values.anchor}
            onChange={(event) => set('anchor', event.currentTarget.value)}
          />
        )}
      </div>
      <div className="columns" style={{ '--column-width': '5rem' } as object}>
        {([origin === 'anchor' ? 'occurrence' : 'page', ...RECTANGLE] as const).map((part) => (
          <NumberField
            key={part}
            label={labels[part]}
            decimal={part !== 'page' && part !== 'occurrence'}
            value={values[part]}
            onChange={(value) => set(part, value)}
          />
        ))}
      </div>
    </>
  );
}
