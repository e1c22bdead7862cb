import {
  type Content,
  type DigestAlgorithm,
  enclosedData,
  NotQuick,
  readCms,
  type TaskContext,
  type ValidationData,
} from '#pki';
import {
  addDrafts,
  type Draft,
  inspectXades,
  type Listed,
  listXades,
  type Question,
  type Standing,
} from '#xades';
import { Container, type NamedFile } from '../container.js';
import { apparentKind } from '../kinds.js';
import { type Archiving, planArchive } from '../manifests/archive-manifest.js';
import { digestOf, readManifests } from '../manifests/asic-manifest.js';
import { fixedFiles } from '../manifests/fixed-files.js';
import { withMimetype } from '../sign/container-to-sign.js';
import { subjectOf } from '../verify/signed-subject.js';

/** The files of a container that can still change. */
export interface Survey {
  xades: { name: string; signatures: Listed[] }[];
  /** `signed` names the file that the signature covers directly. */
  cades: (NamedFile & { signed: string })[];
  timestamps: NamedFile[];
  /** Its archive timestamps are files of their own, and not parts of its signatures. */
  usesArchiveManifest: boolean;
  /** What its CAdES signatures and timestamps hold. */
  known: ValidationData;
}

export interface Changes {
  files: NamedFile[];
  drafts: { name: string; drafts: Draft[] }[];
}

export async function surveyContainer(
  content: Content,
  _: undefined,
  context: TaskContext,
): Promise<Survey> {
  const container = await opened(content, context);
  const [fixed, manifests] = [await fixedFiles(container), await readManifests(container)];
  const isOpen = ({ name }: NamedFile): boolean => !fixed.has(name);
  const copyOf = (file: NamedFile): NamedFile => ({ ...file, content: Buffer.from(file.content) });
  const cades = container.filesOf('cades').map(copyOf);
  const timestamps = container.filesOf('timestamp').map(copyOf);
  const held = [...cades, ...timestamps].map((file) => {
    const cms = readCms(file.content);
    return enclosedData(cms, cms.signers);
  });
  const xades: Survey['xades'] = [];
  for (const { name, content } of container.filesOf('xades').filter(isOpen)) {
    xades.push({ name, signatures: await listXades(content) });
  }
  return {
    xades,
    cades: cades.filter(isOpen).map((file) => ({
      ...file,
      signed: subjectOf(file, manifests, container).direct!.name,
    })),
    timestamps: timestamps.filter(isOpen),
    usesArchiveManifest: timestamps.length > 0 || (cades.length > 0 && manifests.length > 0),
    known: {
      certificates: held.flatMap((it) => it.certificates),
      ocspResponses: held.flatMap((it) => it.ocspResponses),
      crls: held.flatMap((it) => it.crls),
    },
  };
}

export async function inspectEarlier(
  content: Content,
  { name, asked }: { name: string; asked: Draft & Question },
  context: TaskContext,
): Promise<Standing> {
  const container = await opened(content, context);
  return inspectXades(container.get(name)!, asked, { resolve: container.resolve });
}

export async function digestOfFile(
  content: Content,
  { name, algorithm }: { name: string; algorithm: DigestAlgorithm },
  context: TaskContext,
): Promise<Buffer> {
  return digestOf({ name, content: (await opened(content, context)).get(name)! }, algorithm);
}

export async function archiveExtended(
  content: Content,
  changes: Changes,
  context: TaskContext,
): Promise<Archiving> {
  return planArchive(await changed(content, changes, context), 'SHA-256');
}

export async function extendedContainer(
  content: Content,
  changes: Changes,
  context: TaskContext,
): Promise<Buffer> {
  return (await changed(content, changes, context)).toZip();
}

async function changed(
  content: Content,
  changes: Changes,
  context: TaskContext,
): Promise<Container> {
  const container = (await opened(content, context)).put(...changes.files);
  for (const { name, drafts } of changes.drafts) {
    container.put({ name, content: await addDrafts(container.get(name)!, drafts) });
  }
  return withMimetype(container, apparentKind(content.whole()));
}

function opened(content: Content, { quick }: TaskContext): Promise<Container> {
  if (quick) throw new NotQuick();
  return Container.open(content.whole());
}
