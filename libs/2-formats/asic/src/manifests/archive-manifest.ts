import type { DigestAlgorithm } from '#pki';
import { unchangeable } from '../container-rejected.js';
import type { Container, NamedFile } from '../container.js';
import { ARCHIVE_MANIFEST, numbered } from '../file-names.js';
import { MIMETYPE } from '../zip/write-zip.js';
import { digestOf, writeManifest } from './asic-manifest.js';
import { fixedFiles } from './fixed-files.js';

/** The files that a new archive timestamp brings, apart from the token itself. */
export interface Archiving {
  files: NamedFile[];
  imprint: Buffer;
  tokenName: string;
}

/** ETSI EN 319 162-1, annex A.7: the newest manifest has a fixed name, so an earlier one gives way. */
export async function planArchive(
  container: Container,
  algorithm: DigestAlgorithm,
): Promise<Archiving> {
  await checkArchivable(container);
  const earlier = container.get(ARCHIVE_MANIFEST);
  const renamed = earlier && {
    name: container.freeName(numbered('ASiCArchiveManifest', '.xml')),
    content: Buffer.from(earlier),
  };
  const kept = container.names
    .filter((name) => name !== MIMETYPE && name !== ARCHIVE_MANIFEST)
    .map((name) => ({ name, content: container.get(name)! }));
  const moved = renamed ? [renamed] : [];
  const tokenName = container.freeName(numbered('timestamp', '.tst'));
  const text = writeManifest(tokenName, [...kept, ...moved], algorithm, renamed?.name);
  const manifest = { name: ARCHIVE_MANIFEST, content: Buffer.from(text) };
  return { files: [...moved, manifest], imprint: digestOf(manifest, algorithm), tokenName };
}

export async function checkArchivable(container: Container): Promise<void> {
  if (container.get(ARCHIVE_MANIFEST) && (await fixedFiles(container)).has(ARCHIVE_MANIFEST)) {
    throw unchangeable('its archive manifest is signed under its present name');
  }
}
