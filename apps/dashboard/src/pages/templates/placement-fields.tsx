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
  /** Ties each part's input to a form, so that the service's faults show on it. */
  faultProps?: (part: string) => FaultProps;
  /** The whole rectangle may be left out, for a named field that has its own. */
  mayBeEmpty?: boolean;
}

export interface FaultProps {
  'data-path': string;
  error: ReactNode;
}

export function PlacementFields<Values extends PlacementValues>({
  values,
  onChange,
  faultProps,
  mayBeEmpty,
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
  const isEmpty = origin === 'top-left' && RECTANGLE.every((part) => values[part] === '');
  const offset = origin === 'anchor' ? undefined : 0;
  const least = { x: offset, y: offset, width: 1, height: 1 };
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
            {...faultProps?.('anchor')}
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
            {...(part !== 'page' &&
              part !== 'occurrence' && {
                decimal: true,
                min: least[part],
                required: !(mayBeEmpty && isEmpty),
                withAsterisk: false,
              })}
            {...faultProps?.(part)}
            value={values[part]}
            onChange={(value) => set(part, value)}
          />
        ))}
      </div>
    </>
  );
}
