import { Checkbox } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { EmptyFields } from '../templates/empty-fields.js';
import { PlacementFields } from '../templates/placement-fields.js';
import {
  emptyFieldOf,
  type EmptyFieldValues,
  placementOf,
  placementValuesOf,
  PROPOSED_PLACE,
} from '../templates/placement-values.js';
import { type StampOptions, StampPreview } from '../templates/stamp-preview.js';
import type { Options } from './curl-line.js';

/** The inputs for a stamp and for empty fields, and the request's options that they give. */
export function usePlacements(): {
  inputsWith: (stamp: StampOptions) => ReactNode;
  options: Options;
} {
  const [isVisible, setVisible] = useState(false);
  const [place, setPlace] = useState(placementValuesOf(PROPOSED_PLACE));
  const [fields, setFields] = useState<EmptyFieldValues[]>([]);
  return {
    options: {
      appearance: isVisible ? JSON.stringify(placementOf(place)) : '',
      emptyFields: fields.length > 0 ? JSON.stringify(fields.map(emptyFieldOf)) : '',
    },
    inputsWith: (stamp) => (
      <>
        <Checkbox
          label="Place a stamp on the page"
          description={
            isVisible &&
            "In points. -1 is the last page or occurrence. It replaces the template's stamp."
          }
          checked={isVisible}
          onChange={(event) => setVisible(event.currentTarget.checked)}
        />
        {isVisible && <PlacementFields values={place} onChange={setPlace} />}
        {isVisible && (
          <StampPreview appearance={placementOf(place)} emptyFields={fields} options={stamp} />
        )}
        <EmptyFields fields={fields} onChange={setFields} />
      </>
    ),
  };
}
