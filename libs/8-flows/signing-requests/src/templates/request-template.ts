import { versioned } from '#database';
import type { Level } from '#signatures';
import type {
  RecipientInput,
  RequestDocumentInput,
  RequestOptions,
} from '../sender/request-input.js';

/** A recipient without a person. Its `name` is the role's, such as "Tenant". */
export type TemplateRole = Omit<RecipientInput, 'email' | 'roleName' | 'values'>;

export interface TemplateDocumentInput extends RequestDocumentInput {
  /** Names a document that the template already has. */
  sha256?: string;
}

export type TemplateOptions = Pick<
  RequestOptions,
  'name' | 'message' | 'expiresInHours' | 'remindEveryHours' | 'level' | 'redirectUrl'
>;

export interface RequestTemplateInput extends TemplateOptions {
  documents?: TemplateDocumentInput[];
  roles?: TemplateRole[];
}

export interface NewRequestTemplate extends RequestTemplateInput {
  /** A request that supplies whatever is left out. */
  signingRequestId?: string;
  /** One for each of that request's recipients. */
  roleNames?: string[];
}

/** What is stored, encrypted. */
export interface TemplateContent {
  name: string;
  message: string | null;
  expiresInHours: number;
  remindEveryHours: number | null;
  level: Level;
  redirectUrl: string | null;
  documents: { name: string; held: NonNullable<RequestDocumentInput['held']> }[];
  roles: TemplateRole[];
}

export interface StoredTemplate {
  id: string;
  revision: number;
  createdAt: Date;
  updatedAt: Date;
  content: TemplateContent;
}

/** What clients see of a template. */
export interface RequestTemplate extends Omit<TemplateContent, 'documents'> {
  id: string;
  documents: { name: string; url: string; size: number; sha256: string }[];
  createdAt: Date;
  updatedAt: Date;
}

export function presentTemplate({
  id,
  revision,
  content,
  createdAt,
  updatedAt,
}: StoredTemplate): RequestTemplate {
  const documents = content.documents.map(({ name, held: { size, sha256 } }, index) => ({
    name,
    url: `/v1/signing-request-templates/${id}/documents/${index}/content`,
    size,
    sha256,
  }));
  return versioned({ id, ...content, documents, createdAt, updatedAt }, () => [id, revision]);
}

/** `base`, with each field that `changes` gives in place of its own. */
export function overlay<Base extends object, Changes extends object>(
  base: Base,
  changes: Changes,
): Base & Changes {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  return { ...base, ...Object.fromEntries(given) } as Base & Changes;
}
