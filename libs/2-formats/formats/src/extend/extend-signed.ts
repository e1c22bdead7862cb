import { type ExtendingFile, unitedData, type ValidationData, type ValidationSources } from '#pki';
import { formatNamed, packagingOf } from '../registry.js';
import { checkExtended, reaches } from './check-extension.js';
import type { Anchors, Examination, Examined } from './examine-signed.js';
import { ForeignData, type Stamp, stampOf } from './foreign-data.js';

/** What a `checkpoint` keeps. Pass it to the next attempt in place of the `Examined`. */
interface Resumed extends Examined {
  state?: object;
  /** The certificates of the authorities that gave timestamps so far, in base64. */
  authorities?: string[];
}

export interface Extension extends Omit<
  ExtendingFile,
  'packaging' | 'signatureData' | 'signerData' | 'timestampData' | 'state'
> {
  anchors: Anchors;
  sources: ValidationSources;
  /** Fails rather than take a large CRL in place of an OCSP responder that may soon be back. */
  waitsForOcsp: boolean;
  /** For a token from `timestamp`. The operator chose its authority, so it needs no anchor. */
  ownData: ExtendingFile['timestampData'];
  /** Awaited before the data is embedded. */
  beforeEmbedding: (data: ValidationData) => Promise<void>;
  /** Runs `examineSigned` on the document followed by these bytes. */
  examine: (examination: Examination, appended?: Buffer) => Promise<Examined>;
}

/**
 * Takes a file that passed `checkExtensible` to the level, and verifies the result. Returns the
 * bytes that its packaging describes.
 */
export async function extendSigned(before: Resumed, extension: Extension): Promise<Buffer> {
  const { level, document, signature, name, password, anchors, examine } = extension;
  const packaging = packagingOf(before);
  const foreign = new ForeignData(
    before.entries,
    anchors,
    extension.sources,
    extension.waitsForOcsp,
  );
  const lacking = before.entries.filter((it) => it.kind === 'signature' && !reaches(it, 'LT'));
  const isComplete = level === 'LT' && lacking.length === 0;
  const ownAuthorities = new Set(before.authorities);
  const tokenData = (
    token: Buffer,
    stamp: Stamp,
    known?: ValidationData,
  ): Promise<ValidationData> =>
    stamp.authority && ownAuthorities.has(stamp.authority.raw.toString('base64'))
      ? extension.ownData(token, known)
      : foreign.ofAuthority(stamp, known);
  const united = async (all: ValidationData[]): Promise<ValidationData> => {
    const data = unitedData(all);
    await extension.beforeEmbedding(data);
    return data;
  };

  const result = await formatNamed(before.format).fileExtension!.extend({
    level,
    document,
    signature,
    name,
    password,
    packaging,
    state: before.state,
    checkpoint: (state) =>
      extension.checkpoint?.((): Resumed => ({
        ...before,
        state: state(),
        authorities: [...ownAuthorities],
      })),
    async timestamp(digest) {
      const stamp = await extension.timestamp(digest);
      ownAuthorities.add(stamp.certificates[0]!.toString('base64'));
      return stamp;
    },
    async signatureData(token, signers, known) {
      if (isComplete) return unitedData([]);
      const stamp = stampOf(token, known);
      const ofSigners = await foreign.ofSigners(signers, known, stamp.time);
      // The file's answers may be older than a new timestamp, and would then miss a revocation.
      const { certificates } = known;
      const ofToken = await tokenData(token, stamp, { certificates, ocspResponses: [], crls: [] });
      return united([...ofSigners, ofToken]);
    },
    signerData: async (signers, known) => united(await foreign.ofSigners(signers, known)),
    timestampData: async (token, known) =>
      united([await tokenData(token, stampOf(token, known), known)]),
  });

  const raised = level === 'T' ? [] : lacking.map(({ signer }) => signer);
  const terms = { anchors, name, password, signature, raised };
  const after = await (packaging.result === 'appended'
    ? examine(terms, result)
    : examine({ ...terms, [packaging.result === 'whole' ? 'document' : 'signature']: result }));
  checkExtended(before, after, level, foreign.obstacle);
  return result;
}
