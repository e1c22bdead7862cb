import type { NewTemplate, SignatureAppearance, Template, TemplateChanges } from '#api-types';

export type StoredTemplate = Template & NewTemplate;

const TEXTS = [
  'format',
  'level',
  'credentialId',
  'priority',
  'reason',
  'location',
  'contactInfo',
  'fieldName',
  'certify',
] as const;
export const PLACE = ['page', 'x', 'y', 'width', 'height'] as const;

/** A template's form values. An empty string means that the option is not set. */
export type TemplateValues = Record<
  (typeof TEXTS)[number] | 'name' | 'callbackUrl' | 'text' | 'image',
  string
> &
  Record<(typeof PLACE)[number] | 'expiresInSeconds', number | string> & { isVisible: boolean };

const PROPOSED_PLACE = { page: -1, x: 50, y: 700, width: 200, height: 60 };

export function valuesOf(template?: StoredTemplate): TemplateValues {
  const appearance: SignatureAppearance = template?.appearance ?? PROPOSED_PLACE;
  return {
    ...Object.fromEntries(TEXTS.map((name) => [name, template?.[name] ?? ''])),
    ...Object.fromEntries(PLACE.map((name) => [name, appearance[name] ?? ''])),
    name: template?.name ?? '',
    expiresInSeconds: template?.expiresInSeconds ?? '',
    callbackUrl: template?.callback?.url ?? '',
    isVisible: template?.appearance !== undefined,
    text: appearance.text ?? '',
    image: appearance.image ?? '',
  } as TemplateValues;
}

/** `null` unsets an option. The form does not show `metadata`, which is left unchanged. */
export function changesOf(values: TemplateValues): TemplateChanges {
  const { name, expiresInSeconds, callbackUrl, isVisible, text, image } = values;
  const place = PLACE.filter((part) => values[part] !== '').map(
    (part) => [part, Number(values[part])] as const,
  );
  return {
    ...Object.fromEntries(TEXTS.map((option) => [option, values[option] || null])),
    name,
    expiresInSeconds: expiresInSeconds === '' ? null : Number(expiresInSeconds),
    callback: callbackUrl ? { url: callbackUrl } : null,
    appearance: isVisible
      ? { ...Object.fromEntries(place), text: text || undefined, image: image || undefined }
      : null,
  };
}
