import { Button, Fieldset, Group, Stack, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { type FaultProps, PlacementFields } from './placement-fields.js';
import { type EmptyFieldValues, emptyFieldValuesOf, PROPOSED_PLACE } from './placement-values.js';

interface Props {
  fields: EmptyFieldValues[];
  onChange: (fields: EmptyFieldValues[]) => void;
  faultProps?: (path: string) => FaultProps;
}

/** The signature fields that are left for later signers. */
export function EmptyFields({ fields, onChange, faultProps }: Props): ReactNode {
  function add(): void {
    // Above the proposed stamp, and above each other.
    const y = Math.max(0, PROPOSED_PLACE.y - 70 * (fields.length + 1));
    onChange([...fields, emptyFieldValuesOf({ ...PROPOSED_PLACE, y, fieldName: '' })]);
  }

  return (
    <>
      {fields.map((field, index) => {
        const change = (changed: EmptyFieldValues): void => onChange(fields.with(index, changed));
        return (
          <Fieldset key={index} legend={`Empty field ${index + 1}`} miw={0}>
            <Stack gap="xs">
              <Group align="end" gap="xs">
                <TextInput
                  label="Name of the empty field"
                  required
                  flex={1}
                  {...faultProps?.(`${index}.fieldName`)}
                  value={field.fieldName}
                  onChange={(event) => change({ ...field, fieldName: event.currentTarget.value })}
                />
                <Button
                  variant="default"
                  aria-label={`Remove empty field ${index + 1}`}
                  onClick={() => onChange(fields.toSpliced(index, 1))}
                >
                  Remove
                </Button>
              </Group>
              <PlacementFields
                values={field}
                onChange={change}
                faultProps={faultProps && ((part) => faultProps(`${index}.${part}`))}
              />
            </Stack>
          </Fieldset>
        );
      })}
      <Group>
        <Button variant="default" size="xs" onClick={add}>
          Add a field for a later signer
        </Button>
      </Group>
    </>
  );
}
