import { type Findings, reason, type SignatureEntry, type Trust, withReason } from '#pki';
import { ContainerRejected } from '../container-rejected.js';
import { Container } from '../container.js';
import { FILE_LIST } from '../file-names.js';
import { kindOf } from '../kinds.js';
import { MIMETYPE } from '../zip/write-zip.js';
import { judgeCmsFiles } from './judge-cms-files.js';
import { judgeXadesFiles } from './judge-xades-files.js';
import type { JudgedFile } from './judged-file.js';

const A_MEDIA_TYPE = /^[\w.+-]{1,64}\/[\w.+-]{1,128}\s{0,2}$/;

export async function verifyContainer(file: Buffer, trust: Trust): Promise<Findings> {
  if (!(await kindOf(file))) {
    // The reason for any file that no format reads.
    throw new ContainerRejected('not-a-pdf', 'The file is a ZIP, but not an ASiC container.');
  }
  const container = await Container.open(file);
  const judged = [
    ...(await judgeXadesFiles(container, trust)),
    ...(await judgeCmsFiles(container, trust)),
  ].sort((a, b) => timeOf(a).localeCompare(timeOf(b)));
  const all = judged.flatMap(({ entries }) => entries);

  const isTyped = A_MEDIA_TYPE.test(container.get(MIMETYPE)?.toString('latin1', 0, 256) ?? '');
  const parts = new Set([FILE_LIST, isTyped && MIMETYPE, ...judged.flatMap((it) => it.parts)]);
  const content = container.names.filter((name) => !parts.has(name));
  // Anyone can have a file timestamped, so a timestamp stands for the content only if no one signed.
  const signers = all.filter(({ entry }) => entry.kind === 'signature');
  const vouching = signers.length > 0 ? signers : all;
  const unsigned = firstOutside(
    content,
    vouching.flatMap((it) => it.covered),
  );

  const signatures = all.map(({ entry, covered }): SignatureEntry => {
    if (entry.kind === 'countersignature') return entry;
    const coversWholeDocument = entry.coversWholeDocument && !firstOutside(content, covered);
    const placed = { ...entry, coversWholeDocument };
    if (!unsigned || !entry.intact) return placed;
    const detail = `The file "${unsigned.slice(0, 200)}" is not signed.`;
    return withReason(placed, reason('content-unsigned', detail));
  });
  const intact = new Set(vouching.flatMap(({ entry, covered }) => (entry.intact ? covered : [])));
  const files = content.filter((name) => intact.has(name));
  return {
    signatures,
    contents: [
      ...files.map((name) => ({ name, content: container.get(name)! })),
      ...judged.flatMap(({ enclosed = [] }) => enclosed),
    ],
  };
}

function firstOutside(names: string[], covered: string[]): string | undefined {
  const inside = new Set(covered);
  return names.find((name) => !inside.has(name));
}

function timeOf({ entries }: JudgedFile): string {
  const { claimedTime, timestampTime } = entries[0]!.entry;
  return claimedTime ?? timestampTime ?? '';
}
