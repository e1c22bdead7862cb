import { type Content, type DigestAlgorithm, NotQuick, type TaskContext } from '#pki';
import { addProperties, inspectXades, type Question, type Standing } from '#xades';
import type { Container, NamedFile } from '../container.js';
import { QUICK_BYTES } from '../limits.js';
import { type Archiving, planArchive } from '../manifests/archive-manifest.js';
import { containerToSign } from './container-to-sign.js';
import type { Place } from './plan-signature.js';
import { signatureFile } from './signature-files.js';

/** A new signature, and all that goes into the container with it. */
export interface Draft {
  place: Place;
  signature: Buffer;
  /** The unsigned properties of a XAdES signature. */
  added?: string;
  files?: NamedFile[];
}

export async function signedContainer(
  content: Content,
  draft: Draft,
  { quick }: TaskContext,
): Promise<Buffer> {
  return (await containerWith(content, draft, quick)).toZip();
}

export async function archiveSigned(
  content: Content,
  { draft, algorithm }: { draft: Draft; algorithm: DigestAlgorithm },
  { quick }: TaskContext,
): Promise<Archiving> {
  return planArchive(await containerWith(content, draft, quick), algorithm);
}

/** Nothing that our signature or its timestamps cover depends on the file around it. */
export async function inspectInContainer(
  content: Content,
  { draft, question }: { draft: Draft; question: Question },
  { quick }: TaskContext,
): Promise<Standing> {
  const needsData = question.imprintOf === 'archive';
  const container = needsData ? await containerToSign(content, draft.place, quick) : undefined;
  const access = { resolve: container?.resolve, quick };
  return inspectXades(draft.signature, { ...question, signature: 0 }, access);
}

async function containerWith(
  content: Content,
  { place, signature, added, files = [] }: Draft,
  quick: boolean,
): Promise<Container> {
  if (quick && signature.length + (added?.length ?? 0) > QUICK_BYTES) throw new NotQuick();
  const { format, signatureName: name, manifest } = place;
  const container = await containerToSign(content, place, quick);
  const raised = added
    ? await addProperties(signature, { signature: 0, added }, { quick })
    : signature;
  if (manifest) container.put({ name: manifest.name, content: Buffer.from(manifest.text) });
  const file = await signatureFile(format, raised, container.get(name));
  return container.put({ name, content: file }, ...files);
}
