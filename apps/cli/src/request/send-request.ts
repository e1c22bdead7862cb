import { basename } from 'node:path';
import {
  type DocumentToSend,
  InvalidRequest,
  type NewRecipient,
  type Quillgate,
  type SigningRequest,
} from '#client';
import { openPath } from '../sign/read-input.js';
import type { SendFlags } from './request-flags.js';

/** Where the service has no mail server, the request is made for links instead. */
export async function sendRequest(
  { signingRequests }: Quillgate,
  paths: string[],
  people: NewRecipient[],
  flags: SendFlags,
): Promise<SigningRequest> {
  const { name, message, templateId, expiresInHours, remindEveryHours, level } = flags;
  const { credentialId, reference, metadata, language, verification } = flags;
  const documents = paths.length > 0 ? await Promise.all(paths.map(documentAt)) : undefined;
  const create = (delivery?: 'none'): Promise<SigningRequest> =>
    signingRequests.create({
      ...{ name, message, templateId, expiresInHours, remindEveryHours, level },
      ...{ credentialId, reference, metadata, documents },
      recipients: people.map((person, index) => ({
        ...person,
        order: flags.inOrder ? index + 1 : undefined,
        language,
        verification,
        delivery,
      })),
    });
  if (!flags.mail) return create('none');
  return create().catch((error: unknown) => {
    if (!lacksMail(error)) throw error;
    console.error('The service has no mail server. Pass the links on yourself.');
    return create('none');
  });
}

async function documentAt(path: string): Promise<DocumentToSend> {
  return { name: basename(path), content: await openPath(path) };
}

function lacksMail(error: unknown): boolean {
  if (!(error instanceof InvalidRequest)) return false;
  const faults = error.details.fields as { field: string }[];
  return faults.every(({ field }) => field.endsWith('.delivery'));
}
