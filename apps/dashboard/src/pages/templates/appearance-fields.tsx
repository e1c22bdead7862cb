import {
  Autocomplete,
  Button,
  Checkbox,
  FileButton,
  Group,
  Input,
  Text,
  Textarea,
} from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { PlacementFields } from './placement-fields.js';
import { StampPreview } from './stamp-preview.js';
import { groupProps } from './template-faults.js';
import { appearanceOf, type TemplateValues } from './template-values.js';

const TIME_ZONES = Intl.supportedValuesOf('timeZone');

export function AppearanceFields({ form }: { form: UseFormReturnType<TemplateValues> }): ReactNode {
  const { isVisible, image, emptyFields, credentialId, reason, location } = form.values;

  function readImage(file: File | null): void {
    if (!file) return;
    const reader = new FileReader();
    reader.onload = () => form.setFieldValue('image', reader.result as string);
    reader.readAsDataURL(file);
  }

  return (
    <>
      <Checkbox
        label="Show the signature on the page"
        description={
          isVisible && 'In points, of which an A4 page has 595 by 842. Page -1 is the last.'
        }
        {...form.getInputProps('isVisible', { type: 'checkbox' })}
      />
      {isVisible && (
        <>
          <PlacementFields values={form.values.place} mayBeEmpty {...groupProps(form, 'place')} />
          <StampPreview
            appearance={appearanceOf(form.values)}
            emptyFields={emptyFields}
            options={{ credentialId, reason, location }}
          />
          <Textarea
            label="Text"
            placeholder="The signer's name and the time"
            description="{signer}, {date}, {reason} and {location} are filled in."
            {...form.getInputProps('text')}
          />
          <Autocomplete
            label="Time zone"
            placeholder="UTC"
            data={TIME_ZONES}
            limit={20}
            {...form.getInputProps('timeZone')}
          />
          <Group gap="xs">
            <FileButton key={image.length} accept="image/png,image/jpeg" onChange={readImage}>
              {(picker) => (
                <Button {...picker} variant="default" size="xs" data-path="image">
                  {image ? 'Replace the image' : 'Add an image'}
                </Button>
              )}
            </FileButton>
            {image && (
              <Button variant="default" size="xs" onClick={() => form.setFieldValue('image', '')}>
                Remove the image
              </Button>
            )}
            <Text size="xs" c="dimmed">
              A PNG or JPEG of at most 20 MiB and 50 megapixels.
            </Text>
          </Group>
          {form.errors.image && <Input.Error role="alert">{form.errors.image}</Input.Error>}
        </>
      )}
    </>
  );
}
