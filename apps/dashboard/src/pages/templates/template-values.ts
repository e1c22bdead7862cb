import type {
  NewTemplate,
  SignatureAppearance,
  SignaturePolicy,
  Template,
  TemplateChanges,
} from '#api-types';
import {
  emptyFieldOf,
  type EmptyFieldValues,
  emptyFieldValuesOf,
  placementOf,
  type PlacementValues,
  placementValuesOf,
  PROPOSED_PLACE,
} from './placement-values.js';

export type StoredTemplate = Template & NewTemplate;

const TEXTS = [
  'format',
  'packaging',
  'profile',
  'signatureFormat',
  'serialization',
  'level',
  'credentialId',
  'priority',
  'digestAlgorithm',
  'signatureScheme',
  'commitment',
  'signerRole',
  'reason',
  'location',
  'contactInfo',
  'fieldName',
  'certify',
] as const;

/** A template's form values. An empty string means that the option is not set. */
export type TemplateValues = Record<
  (typeof TEXTS)[number] | 'name' | 'callbackUrl' | 'text' | 'timeZone' | 'image',
  string
> & {
  expiresInSeconds: number | string;
  policy: Record<keyof SignaturePolicy, string>;
  isVisible: boolean;
  place: PlacementValues;
  emptyFields: EmptyFieldValues[];
};

export function valuesOf(template?: StoredTemplate): TemplateValues {
  const appearance: SignatureAppearance = template?.appearance ?? PROPOSED_PLACE;
  return {
    ...Object.fromEntries(TEXTS.map((name) => [name, template?.[name] ?? ''])),
    place: placementValuesOf(appearance),
    emptyFields: (template?.emptyFields ?? []).map(emptyFieldValuesOf),
    policy: { id: '', hash: '', hashAlgorithm: 'SHA-256', url: '', ...template?.policy },
    name: template?.name ?? '',
    expiresInSeconds: template?.expiresInSeconds ?? '',
    callbackUrl: template?.callback?.url ?? '',
    isVisible: template?.appearance !== undefined,
    text: appearance.text ?? '',
    timeZone: appearance.timeZone ?? '',
    image: appearance.image ?? '',
  } as TemplateValues;
}

function policyOf({ url, ...policy }: TemplateValues['policy']): SignaturePolicy | null {
  if (!policy.id && !policy.hash && !url) return null;
  return { ...policy, url: url || undefined } as SignaturePolicy;
}

/** `null` unsets an option. The form does not show `metadata`, which is left unchanged. */
export function changesOf(values: TemplateValues): TemplateChanges {
  const { name, expiresInSeconds, callbackUrl, isVisible } = values;
  return {
    ...Object.fromEntries(TEXTS.map((option) => [option, values[option] || null])),
    name,
    expiresInSeconds: expiresInSeconds === '' ? null : Number(expiresInSeconds),
    policy: policyOf(values.policy),
    callback: callbackUrl ? { url: callbackUrl } : null,
    emptyFields: values.emptyFields.length > 0 ? values.emptyFields.map(emptyFieldOf) : null,
    appearance: isVisible ? appearanceOf(values) : null,
  };
}

export function appearanceOf({
  place,
  text,
  timeZone,
  image,
}: TemplateValues): SignatureAppearance {
  return {
    ...placementOf(place),
    text: text || undefined,
    timeZone: timeZone || undefined,
    image: image || undefined,
  };
}
