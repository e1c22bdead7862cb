import {
  ALGORITHM_OPTION_NAMES,
  CLAIM_OPTION_NAMES,
  type DigestAlgorithm,
  parseCertificate,
  plainEcdsa,
  type SignatureFormat,
  type Signing,
  type ToBeSigned,
} from '#pki';
import { checkOptions, isCompact, type JadesOptions, PACKAGINGS } from './check-options.js';
import { digestOfStamped, extendJades, inspectJws, withComponents } from './raise/extend-file.js';
import { completeArchive, raiseJades, type Raising } from './raise/raise-jades.js';
import type { Component } from './read/components.js';
import { readSignature } from './read/jades-signature.js';
import { encodeJson, JsonReader } from './read/json.js';
import { type JwsEntry, looksLikeJws, writeJwsFile } from './read/jws-file.js';
import { digestOf, digestOfPayload, envelopInJws, planJws } from './sign/envelope.js';
import {
  contentTypeOf,
  detachedData,
  headerOf,
  usableAlgorithms,
} from './sign/protected-header.js';
import { verifyJades } from './verify/verify-jades.js';

interface Prepared {
  toBeSigned: ToBeSigned;
  encodedHeader: string;
  chain: Buffer[];
}

interface State {
  entry: { protected: string; signature: string };
  algorithm: DigestAlgorithm;
  /** Once there is an archive timestamp: the components up to it. */
  archived?: Component['written'][];
}

/** A JSON Web Signature around or beside a file (ETSI TS 119 182-1). */
export const jades = {
  name: 'jades' as const,
  signs: 'file',
  levels: ['B', 'T', 'LT', 'LTA'],
  packagings: [
    PACKAGINGS.enveloping,
    PACKAGINGS.detached,
    PACKAGINGS.archived,
    PACKAGINGS.compact,
    PACKAGINGS.detachedCompact,
  ],
  optionNames: ['packaging', 'serialization', ...ALGORITHM_OPTION_NAMES, ...CLAIM_OPTION_NAMES],
  checkOptions,
  usableAlgorithms,

  async prepare(signing) {
    const { digestAlgorithms, signatureScheme, chain } = signing;
    const { encodedHeader, ...input } = await signingInputOf(signing);
    const toBeSigned = { digestAlgorithm: digestAlgorithms[0], signatureScheme, ...input };
    return { toBeSigned, encodedHeader, chain };
  },
  embed: (prepared, value, signing) => packaged(entryOf(prepared, value), signing),

  extension: {
    keep: (prepared, value) => ({
      entry: entryOf(prepared, value),
      algorithm: prepared.toBeSigned.digestAlgorithm,
    }),
    async extend(state, extending) {
      const { entry, algorithm, archived } = state;
      const { document, packaging } = extending;
      const raising: Raising = {
        ...extending,
        algorithm,
        signatureData: (token) => extending.signatureData(token),
        digestWith: (tail) =>
          packaging.result === 'detached'
            ? document.digestWith(algorithm, [tail])
            : document.run(digestOfPayload, { algorithm, tail }),
        onArchived: (upToIt) =>
          extending.checkpoint(() => ({ ...state, archived: upToIt.map((it) => it.written) })),
      };
      const signature = readSignature({ ...entry, header: { etsiU: archived } }, new JsonReader());
      const components = await (archived ? completeArchive : raiseJades)(signature, raising);
      const etsiU = components.map(({ written }) => written);
      return packaged({ ...entry, header: { etsiU } }, extending);
    },
  },

  fileExtension: {
    packagingOf: ({ signature }) => (signature ? PACKAGINGS.archived : PACKAGINGS.enveloping),
    extend: extendJades,
  },

  verification: {
    recognises: ({ document, signature }) => looksLikeJws(signature ?? document),
    verify: verifyJades,
  },

  tasks: {
    planJws,
    digestOfPayload,
    envelopInJws,
    inspectJws,
    digestOfStamped,
    withComponents,
  },
  isRejection: ({ name }) => name === 'JadesRejected',
} satisfies SignatureFormat<JadesOptions, Prepared, State>;

async function signingInputOf(
  signing: Signing<JadesOptions>,
): Promise<{ encodedHeader: string; digest: Buffer; message?: Buffer }> {
  const { packaging, document, documentName } = signing;
  const [algorithm] = signing.digestAlgorithms;
  if (packaging.result === 'whole') {
    const header = { ...headerOf(signing), cty: contentTypeOf(documentName) };
    return document.run(planJws, { header, algorithm, isCompact: isCompact(packaging) });
  }
  const digest = await document.digestWith(algorithm);
  const data = detachedData(documentName ?? 'document', algorithm, digest);
  const encodedHeader = encodeJson({ ...headerOf(signing), ...data });
  const message = Buffer.from(`${encodedHeader}.`);
  return { encodedHeader, digest: digestOf(algorithm, message), message };
}

function entryOf({ toBeSigned, encodedHeader, chain }: Prepared, value: Buffer): State['entry'] {
  const bytes = toBeSigned.signatureScheme
    ? value
    : plainEcdsa(parseCertificate(chain[0]!).publicKey, value);
  return { protected: encodedHeader, signature: bytes.toString('base64url') };
}

function packaged(
  entry: JwsEntry,
  { packaging, document }: Pick<Signing<JadesOptions>, 'packaging' | 'document'>,
): Buffer | Promise<Buffer> {
  const serialization = isCompact(packaging) ? 'compact' : 'general';
  return packaging.result === 'whole'
    ? document.run(envelopInJws, { entry, serialization })
    : writeJwsFile({ serialization, entries: [entry] });
}
