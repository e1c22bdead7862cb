import { createHash } from 'node:crypto';
import { hashWeakness, type Reason, reason } from '#pki';
import { reasonFor } from '#xades';
import { malformed, SignatureFault } from '#xml';
import type { Container, NamedFile } from '../container.js';
import type { Manifest, Reference } from '../manifests/asic-manifest.js';

/** What a CAdES signature or a timestamp in a container stands for. */
export interface Subject {
  /** What it covers directly: a manifest, or else the container's one file. */
  direct?: NamedFile;
  manifest?: Manifest;
  files: NamedFile[];
  /** What is wrong with the manifest's references. */
  reasons: Reason[];
}

/** So many of a manifest's faults are reported, apart from a changed file. */
const MAX_REASONS = 10;

export function subjectOf(proof: NamedFile, manifests: Manifest[], container: Container): Subject {
  const manifest = manifests.find((it) => it.proof === proof.name);
  if (manifest) {
    const { references } = manifest;
    const found = references.flatMap((it) => check(it, container));
    if (references.length === 0) found.push(reasonFor(malformed('its manifest lists no file')));
    const missing = found.filter(({ code }) => code === 'content-missing');
    const reasons = [
      ...found.filter(({ code }) => code !== 'content-missing'),
      ...missing.slice(0, MAX_REASONS),
    ];
    const files = references.flatMap(({ file }) => file ?? []);
    return { direct: manifest, manifest, files, reasons };
  }
  // Among several, the one whose digest it holds. The others are then reported as not signed.
  const { dataFiles } = container;
  const isNamed = (file: NamedFile): boolean =>
    ['sha256', 'sha384', 'sha512'].some((hash) =>
      proof.content.includes(digestOf(file, hash, container)),
    );
  const direct = (dataFiles.length > 1 && dataFiles.slice(0, 10).find(isNamed)) || dataFiles[0];
  if (!direct) return { files: [], reasons: [reason('content-missing')] };
  container.spend(direct);
  return { direct, files: [direct], reasons: [] };
}

function check({ uri, file, stated }: Reference, container: Container): Reason[] {
  if (stated instanceof SignatureFault) {
    // The report has its digest all the same.
    if (file) container.spend(file);
    return [reasonFor(stated)];
  }
  if (!file) return [reason('content-missing', `It signs "${uri.slice(0, 200)}".`)];
  const fits = digestOf(file, stated.hash, container).equals(stated.digest);
  return [...hashWeakness(stated.hash), ...(fits ? [] : [reason('content-changed')])];
}

function digestOf(file: NamedFile, hash: string, container: Container): Buffer {
  container.spend(file);
  return createHash(hash).update(file.content).digest();
}
