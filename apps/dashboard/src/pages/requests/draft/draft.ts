import type { DocumentFields, Recipient, RecipientField, SigningRequest } from '#api-types';
import { newKey } from '../../../api/new-key.js';
import { FIELD_TYPES } from '../wording.js';

export type FieldType = RecipientField['type'];
export type OwnField = DocumentFields['fields'][number];

/** In points, from the top left of the page as it is displayed. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface DraftDocument extends DocumentFields {
  key: string;
  file: File;
}

export interface Person extends Pick<Recipient, 'name' | 'role' | 'verification' | 'delivery'> {
  key: string;
  email: string;
  order: number;
  language: NonNullable<Recipient['language']> | '';
}

export interface Field extends Box {
  key: string;
  personKey: string;
  documentKey: string;
  page: number;
  type: FieldType;
  label: string;
  required: boolean;
  value: string | boolean;
  options: string[];
  /** Set for a field that the PDF has. It cannot be moved. */
  fieldName?: string;
}

/** A request as it is edited. Parts refer to each other by key, so that any can be removed. */
export interface Draft extends Pick<SigningRequest, 'name' | 'level' | 'expiresInHours'> {
  /** The stored request that it was read from. */
  source?: SigningRequest;
  message: string;
  remindEveryHours: number | null;
  /** Empty for the workspace's default. */
  credentialId: string;
  redirectUrl: string;
  documents: DraftDocument[];
  people: Person[];
  fields: Field[];
}

export type Edit = (change: (draft: Draft) => Partial<Draft>) => void;

export function newPerson(hasMail: boolean, order = 1): Person {
  return {
    key: newKey(),
    name: '',
    email: '',
    role: 'signer',
    order,
    verification: 'link',
    delivery: hasMail ? 'email' : 'none',
    language: '',
  };
}

export function emptyDraft(hasMail: boolean): Draft {
  return {
    name: '',
    message: '',
    level: 'B',
    expiresInHours: 168,
    remindEveryHours: 72,
    credentialId: '',
    redirectUrl: '',
    documents: [],
    people: [newPerson(hasMail)],
    fields: [],
  };
}

export function changed<Part extends { key: string }>(
  parts: Part[],
  key: string,
  change: Partial<Part>,
): Part[] {
  return parts.map((part) => (part.key === key ? { ...part, ...change } : part));
}

export function signersOf({ people }: Draft): Person[] {
  return people.filter(({ role }) => role === 'signer');
}

/** Only a signer has fields. Another's are kept while editing, in case the role is changed back. */
export function fieldsOf({ fields }: Draft, { key, role }: Person): Field[] {
  return role === 'signer' ? fields.filter(({ personKey }) => personKey === key) : [];
}

export function nameOf({ people }: Draft, person: Person): string {
  return person.name.trim() || `Person ${people.findIndex(({ key }) => key === person.key) + 1}`;
}

export function titleOf({ label, fieldName, type }: Field): string {
  return label || fieldName || FIELD_TYPES[type];
}

/** What the PDF says of the field, if it is one of its own. */
export function ownFieldOf({ documents }: Draft, field: Field): OwnField | undefined {
  const { fields } = documents.find(({ key }) => key === field.documentKey)!;
  return fields.find(({ fieldName }) => fieldName === field.fieldName);
}
