import {
  ALGORITHM_OPTION_NAMES,
  checkCmsClaims,
  CLAIM_OPTION_NAMES,
  claimAttributes,
  cmsBuilderOf,
  type DocumentAccess,
  OptionRefused,
  type Packaging,
  type PreparedCms,
  type SignatureFormat,
  type SignedClaims,
} from '#pki';
import { looksLikeCms } from './encodings.js';
import { digestOfEnclosed, envelop } from './envelope.js';
import {
  enclosedDigest,
  extendCadesFile,
  outermostSigners,
  withContent,
  withoutContent,
} from './extend/extend-cades-file.js';
import { raiseSigner } from './extend/extend-signers.js';
import { completeArchive, raiseCades } from './raise-cades.js';
import { verifyDetached } from './verify/verify-detached.js';
import { verifyEnveloping } from './verify/verify-enveloping.js';

interface CadesOptions extends SignedClaims {
  packaging?: string;
}

interface State {
  /** In base64. At level B, unless it has its archive timestamp. */
  cms: string;
  isArchived?: boolean;
}

const DETACHED: Packaging = {
  name: 'detached',
  needsContent: false,
  result: 'detached',
  contentType: 'application/pkcs7-signature',
  extension: '.p7s',
};

const ENVELOPING: Packaging = {
  name: 'enveloping',
  needsContent: true,
  result: 'whole',
  contentType: 'application/pkcs7-mime',
  extension: '.p7m',
};

/** A CMS signature over any file (ETSI EN 319 122-1). */
export const cades = {
  name: 'cades' as const,
  signs: 'file',
  levels: ['B', 'T', 'LT', 'LTA'],
  packagings: [DETACHED, ENVELOPING],
  optionNames: ['packaging', ...ALGORITHM_OPTION_NAMES, ...CLAIM_OPTION_NAMES],

  checkOptions(options) {
    checkCmsClaims(options);
    const { packaging = DETACHED.name } = options;
    const chosen = [DETACHED, ENVELOPING].find(({ name }) => name === packaging);
    if (!chosen) throw new OptionRefused('packaging', 'must be detached or enveloping for cades');
    return chosen;
  },

  async prepare({
    chain,
    document,
    packaging,
    digestAlgorithms: [algorithm],
    signatureScheme,
    signingTime,
    options,
  }) {
    const cms = cmsBuilderOf(chain, algorithm, signatureScheme);
    const enclosed = packaging.needsContent
      ? await document.run(digestOfEnclosed, algorithm)
      : undefined;
    const digest = enclosed ?? (await document.digestWith(algorithm));
    return cms.prepare(digest, signingTime, claimAttributes(options));
  },
  embed: ({ withValue }, value, signing) => packaged(withValue(value), signing),

  extension: {
    keep: ({ withValue }, value) => ({ cms: withValue(value).toString('base64') }),
    async extend(state, extending) {
      const kept = Buffer.from(state.cms, 'base64');
      const onArchived = (cms: Buffer): void =>
        extending.checkpoint(() => ({ cms: cms.toString('base64'), isArchived: true }));
      const raised = state.isArchived
        ? await completeArchive(kept, extending)
        : await raiseCades(kept, { ...extending, onArchived });
      return packaged(raised, extending);
    },
  },

  fileExtension: {
    packagingOf: ({ signature }) => (signature ? DETACHED : ENVELOPING),
    reachable: outermostSigners,
    extend: extendCadesFile,
  },

  verification: {
    recognises: ({ document, signature }) => signature !== undefined || looksLikeCms(document),
    verify: (subject, trust) =>
      subject.signature
        ? verifyDetached(subject, subject.signature, trust)
        : verifyEnveloping(subject, trust),
  },

  tasks: { digestOfEnclosed, envelop, enclosedDigest, raiseSigner, withContent, withoutContent },
  isRejection: ({ name }) => name === 'CadesRejected',
} satisfies SignatureFormat<CadesOptions, PreparedCms, State>;

/** No signature or archive timestamp of ours depends on where the content lies, so it comes last. */
function packaged(
  cms: Buffer,
  { packaging, document }: { packaging: Packaging; document: DocumentAccess },
): Buffer | Promise<Buffer> {
  return packaging.needsContent ? document.run(envelop, cms) : cms;
}
