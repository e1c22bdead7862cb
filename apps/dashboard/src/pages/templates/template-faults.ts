import type { UseFormReturnType } from '@mantine/form';
import type { FaultProps } from './placement-fields.js';
import type { TemplateValues } from './template-values.js';

/** The path of the form's input for a field of the API. */
export function pathOf(field: string): string {
  return field
    .replace(/^callback\.url$/, 'callbackUrl')
    .replace(/^appearance\.(?=text|timeZone|image)/, '')
    .replace(/^appearance\./, 'place.')
    .replace(/\.anchor\.text$/, '.anchor')
    .replace(/\.anchor\.occurrence$/, '.occurrence');
}

/** The props of a group of inputs that is edited as one value. An edit clears its faults. */
export function groupProps<Name extends 'place' | 'emptyFields'>(
  form: UseFormReturnType<TemplateValues>,
  name: Name,
): { onChange: (value: TemplateValues[Name]) => void; faultProps: (part: string) => FaultProps } {
  return {
    onChange: (value) => {
      form.setFieldValue(name, value as never);
      const others = Object.entries(form.errors).filter(([path]) => !path.startsWith(`${name}.`));
      form.setErrors(Object.fromEntries(others));
    },
    faultProps: (part) => ({
      'data-path': `${name}.${part}`,
      error: form.errors[`${name}.${part}`],
    }),
  };
}
