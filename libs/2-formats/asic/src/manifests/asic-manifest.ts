// An ASiCManifest lists files with their digests. A CAdES signature or a timestamp then covers it.
import { createHash } from 'node:crypto';
import { DIGEST_ALGORITHMS, type DigestAlgorithm } from '#pki';
import {
  digestUri,
  DSIG,
  SignatureFault,
  statedDigestOf,
  tag,
  withXml,
  type XmlElement,
  XmlRejected,
} from '#xml';
import type { Container, NamedFile } from '../container.js';
import { roleOf, uriOf } from '../file-names.js';
import { DECLARATION, mediaTypeOf } from './file-list.js';

export const ASIC = 'http://uri.etsi.org/02918/v1.2.1#';

const PROOF_TYPES: Record<string, string> = {
  cades: 'application/pkcs7-signature',
  timestamp: 'application/vnd.etsi.timestamp-token',
};

export interface Manifest extends NamedFile {
  /** The name of the signature or timestamp file that covers it. */
  proof: string | undefined;
  references: Reference[];
}

export interface Reference {
  uri: string;
  /** Absent if the container has no such file. */
  file?: NamedFile;
  stated: { hash: string; digest: Buffer } | SignatureFault;
}

export function digestOf({ content }: NamedFile, algorithm: DigestAlgorithm): Buffer {
  return createHash(DIGEST_ALGORITHMS[algorithm].hash).update(content).digest();
}

/** @param previous The name of the archive manifest before this one. */
export function writeManifest(
  proof: string,
  files: NamedFile[],
  algorithm: DigestAlgorithm,
  previous?: string,
): string {
  const pointerTo = (name: string): Record<string, string> => ({
    URI: uriOf(name),
    MimeType: PROOF_TYPES[roleOf(name) ?? ''] ?? mediaTypeOf(name),
  });
  const references = files.map((file) =>
    tag(
      'asic:DataObjectReference',
      { ...pointerTo(file.name), Rootfile: file.name === previous ? 'true' : undefined },
      tag('ds:DigestMethod', { Algorithm: digestUri(DIGEST_ALGORITHMS[algorithm].hash) }),
      tag('ds:DigestValue', {}, digestOf(file, algorithm).toString('base64')),
    ),
  );
  return (
    DECLARATION +
    tag(
      'asic:ASiCManifest',
      { 'xmlns:asic': ASIC, 'xmlns:ds': DSIG },
      tag('asic:SigReference', pointerTo(proof)),
      references.join(''),
    )
  );
}

/** One that is not well-formed is left out, and so counts as any other file. */
export async function readManifests(container: Container): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  for (const file of container.filesOf('manifest')) {
    try {
      manifests.push(await withXml(file.content, ({ root }) => read(file, root, container)));
    } catch (error) {
      if (!isNotXml(error)) throw error;
    }
  }
  return manifests;
}

export function isNotXml(error: unknown): boolean {
  return error instanceof XmlRejected && error.reason === 'not-xml';
}

function read(file: NamedFile, root: XmlElement, container: Container): Manifest {
  const proof = container.find(root.all('SigReference')[0]?.attribute('URI') ?? '');
  const references = root.all('DataObjectReference').map((element) => {
    const uri = element.attribute('URI') ?? '';
    return { uri, file: container.find(uri), stated: statedIn(element) };
  });
  return { ...file, proof: proof?.name, references };
}

function statedIn(element: XmlElement): Reference['stated'] {
  try {
    return statedDigestOf(element);
  } catch (error) {
    if (error instanceof SignatureFault) return error;
    throw error;
  }
}
