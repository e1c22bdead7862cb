import type { Content, ExtendingFile, TaskContext } from '#pki';
import { type Draft, inspectXades, type Question, type Standing } from '../raise/signature-file.js';
import { addDrafts, extendXadesSignatures, type Listed, listXades } from './extend-signatures.js';

/** With a detached `signature`, the content is the data that it signs. */
type Place = Pick<ExtendingFile, 'signature'>;

export async function extendXadesFile(extending: ExtendingFile): Promise<Buffer> {
  const { document, signature } = extending;
  const drafts = await extendXadesSignatures(await document.run(listSignatures, { signature }), {
    ...extending,
    inspect: (asked) => document.run(inspectListed, { signature, asked }),
  });
  return document.run(extendedFile, { signature, drafts });
}

export function listSignatures(
  content: Content,
  { signature }: Place,
  { quick }: TaskContext,
): Promise<Listed[]> {
  return listXades(signature ?? content.whole(), { quick });
}

export function inspectListed(
  content: Content,
  { signature, asked }: Place & { asked: Draft & Question },
  { quick }: TaskContext,
): Promise<Standing> {
  const resolve = signature && ((): Buffer => content.whole());
  return inspectXades(signature ?? content.whole(), asked, { resolve, quick });
}

export async function extendedFile(
  content: Content,
  { signature, drafts }: Place & { drafts: Draft[] },
  { quick }: TaskContext,
): Promise<Buffer> {
  const file = signature ?? content.whole();
  // The content is valid only until the task returns.
  return drafts.length > 0 ? addDrafts(file, drafts, { quick }) : Buffer.from(file);
}
