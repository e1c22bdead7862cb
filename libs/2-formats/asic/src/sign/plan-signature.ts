import type { Content, DigestAlgorithm, TaskContext } from '#pki';
import { type DataReference, fileReference } from '#xades';
import { ContainerRejected, unchangeable } from '../container-rejected.js';
import type { Container } from '../container.js';
import { FILE_LIST, numbered } from '../file-names.js';
import { type InnerFormat, SIGNATURE_FORMATS } from '../kinds.js';
import { checkArchivable } from '../manifests/archive-manifest.js';
import { digestOf, writeManifest } from '../manifests/asic-manifest.js';
import { listedTypes, mediaTypeOf, writeFileList } from '../manifests/file-list.js';
import { fixedFiles } from '../manifests/fixed-files.js';
import { containerToSign, type Source } from './container-to-sign.js';
import { checkJoinable } from './signature-files.js';

/** Where a new signature goes. JSON. */
export interface Place extends Source {
  format: InnerFormat;
  /** If the container has this file, the signature joins those in it. */
  signatureName: string;
  /** The new manifest that comes with it. */
  manifest?: { name: string; text: string };
}

/** With XAdES the signature lists the files itself, and with CAdES it signs one digest. */
export type Plan = { place: Place } & ({ references: DataReference[] } | { digest: Buffer });

interface Order extends Source {
  asked?: InnerFormat;
  algorithm: DigestAlgorithm;
  isArchived: boolean;
}

const SIMPLE_NAMES = { xades: 'META-INF/signatures.xml', cades: 'META-INF/signature.p7s' };

/** It finds all that would forbid the signature, so that the key is not used in vain. */
export async function planSignature(
  content: Content,
  { asked, algorithm, isArchived, ...source }: Order,
  { quick }: TaskContext,
): Promise<Plan> {
  const container = await containerToSign(content, source, quick);
  const files = container.dataFiles;
  if (files.length === 0) throw new ContainerRejected('damaged', 'The container holds no file.');
  const format = formatFor(container, asked);
  const isSimple = source.kind === 'asics';
  const signatureName = isSimple
    ? await simpleName(container, format)
    : container.freeName(
        format === 'xades' ? numbered('signatures', '.xml') : numbered('signature', '.p7s'),
      );
  const place: Place = { ...source, format, signatureName };

  if (format === 'xades') {
    const types = await listedTypes(container);
    const references = files.map((it) =>
      fileReference(it.name, digestOf(it, algorithm), types.get(it.name) || mediaTypeOf(it.name)),
    );
    if (isSimple || container.get(FILE_LIST)) return { place, references };
    const manifest = { name: FILE_LIST, text: writeFileList(files.map(({ name }) => name)) };
    return { place: { ...place, manifest }, references };
  }
  if (isSimple) return { place, digest: digestOf(files[0]!, algorithm) };
  if (isArchived) await checkArchivable(container);
  const name = container.freeName(numbered('ASiCManifest', '.xml'));
  const text = writeManifest(signatureName, files, algorithm);
  const digest = digestOf({ name, content: Buffer.from(text) }, algorithm);
  return { place: { ...place, manifest: { name, text } }, digest };
}

/** A container has signatures of one format. Timestamp files go with CAdES. */
function formatFor(container: Container, asked: InnerFormat | undefined): InnerFormat {
  const present =
    SIGNATURE_FORMATS.find((it) => container.filesOf(it).length > 0) ??
    (container.filesOf('timestamp').length > 0 ? 'cades' : undefined);
  if (asked && present && asked !== present) {
    throw unchangeable(`it takes only the signatureFormat ${present}`);
  }
  return asked ?? present ?? 'xades';
}

/** ASiC-S has one file for all its signatures. */
async function simpleName(container: Container, format: InnerFormat): Promise<string> {
  if (container.dataFiles.length > 1) throw unchangeable('it is ASiC-S, and has several files');
  if (container.filesOf('timestamp').length > 0) {
    throw unchangeable('ASiC-S holds either signatures or timestamps. Sign it as asice instead');
  }
  const [earlier] = container.filesOf(format);
  if (!earlier) return SIMPLE_NAMES[format];
  if ((await fixedFiles(container)).has(earlier.name)) {
    throw unchangeable('its signature file is itself signed');
  }
  await checkJoinable(format, earlier.content);
  return earlier.name;
}
