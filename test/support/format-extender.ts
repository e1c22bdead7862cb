import {
  checkExtensible,
  type Examination,
  examineSigned,
  extendSigned,
  packagingOf,
} from '#formats';
import { collectValidationData, type TimestampFunction, type ValidationSources } from '#pki';
import type { HeldList } from '#trusted-lists';
import { accessTo } from './format-signer.js';

export interface ExtensionParties {
  timestamp: TimestampFunction;
  /** For the chain of `timestamp`'s authority. */
  ownSources: ValidationSources;
  /** For the chains in the file. */
  sources: ValidationSources;
  trustedRoots: Buffer[];
  trustedLists?: HeldList[];
}

/** Takes a file through an extension as the service does, in this process. Returns the new file. */
export async function extendInProcess(
  file: Buffer,
  { level, ...subject }: { level: 'T' | 'LT' | 'LTA'; signature?: Buffer; password?: string },
  { timestamp, sources, ownSources, trustedRoots, trustedLists }: ExtensionParties,
) {
  const document = accessTo(file);
  const terms = { ...subject, anchors: { trustedRoots, trustedLists } };
  const examine = (input: Examination, tail?: Buffer) => document.run(examineSigned, input, tail);
  const before = await examine(terms);
  checkExtensible(before, level);
  const result = await extendSigned(before, {
    ...terms,
    level,
    document,
    examine,
    timestamp,
    sources,
    waitsForOcsp: false,
    ownData: (token, known) => collectValidationData(token, ownSources, known),
    beforeEmbedding: () => Promise.resolve(),
  });
  return packagingOf(before).result === 'appended' ? Buffer.concat([file, result]) : result;
}
