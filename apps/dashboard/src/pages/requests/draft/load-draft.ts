import type { Recipient, RecipientField, SigningRequest } from '#api-types';
import { api, fetchFile } from '../../../api/call.js';
import { newKey } from '../../../api/new-key.js';
import { type Draft, type DraftDocument, type Field, type Person } from './draft.js';

/**
 * Asks the service for a PDF's pages and fields. The upload is deleted at once: the request gets
 * its own copy, and erasing it must leave no other behind.
 */
export async function readDocument(file: File): Promise<DraftDocument> {
  const body = new FormData();
  body.append('file', file);
  const { id } = await api('POST /v1/documents', { body });
  try {
    return { key: newKey(), file, ...(await api('GET /v1/documents/{id}/fields', { id })) };
  } finally {
    await api('DELETE /v1/documents/{id}', { id });
  }
}

export async function loadDraft(request: SigningRequest): Promise<Draft> {
  const { id, name, level, expiresInHours, remindEveryHours, credentialId, recipients } = request;
  const documents: DraftDocument[] = [];
  for (const [index, document] of request.documents.entries()) {
    const route = 'GET /v1/signing-requests/{id}/documents/{index}/original';
    const content = await fetchFile(route, { id, index: `${index}` });
    documents.push(await readDocument(new File([content], document.name)));
  }
  return {
    source: request,
    name,
    level,
    expiresInHours,
    remindEveryHours,
    credentialId,
    message: request.message ?? '',
    redirectUrl: request.redirectUrl ?? '',
    documents,
    people: recipients.map(personOf),
    fields: recipients.flatMap((person) =>
      person.fields.map((field) => fieldOf(field, person, documents[field.document]!)),
    ),
  };
}

function personOf(recipient: Recipient): Person {
  const { id, name, email, role, order, verification, delivery, language } = recipient;
  const blanks = { email: email ?? '', language: language ?? '' } as const;
  return { key: id, name, role, order, verification, delivery, ...blanks };
}

function fieldOf(field: RecipientField, person: Recipient, document: DraftDocument): Field {
  const { id, type, required, page, x, y, width, height } = field;
  return {
    key: id,
    personKey: person.id,
    documentKey: document.key,
    ...{ type, required, page, x, y, width, height },
    label: field.label ?? '',
    value: field.value ?? '',
    options: field.options ?? [],
    fieldName: field.isOwn ? field.fieldName : undefined,
  };
}
