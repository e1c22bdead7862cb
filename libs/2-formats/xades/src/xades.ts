import {
  ALGORITHM_OPTION_NAMES,
  CLAIM_OPTION_NAMES,
  DIGEST_ALGORITHMS,
  type DigestAlgorithm,
  type SignatureFormat,
  type Signing,
  standingAlone,
} from '#pki';
import { BudgetExceeded, DSIG, looksLikeXml, Transform } from '#xml';
import { checkOptions, PACKAGINGS, type XadesOptions } from './check-options.js';
import {
  extendedFile,
  extendXadesFile,
  inspectListed,
  listSignatures,
} from './extend/extend-xades-file.js';
import { raiseXades } from './raise/raise-xades.js';
import { type Plan, planEnveloped, planEnveloping } from './sign/plan-signature.js';
import { type Profile, PROFILES } from './sign/profiles.js';
import { ANY_FILE, fileReference, transform } from './sign/references.js';
import { newId, type PreparedXades, prepareXades } from './sign/write-signature.js';
import { detachedFile, inspectSignature, type Made, signedFile } from './tasks.js';
import { verifyDetached } from './verify/verify-detached.js';
import { verifyXades } from './verify/verify-xades.js';

type Place = Pick<Made, 'slot' | 'objectId'>;
type Prepared = PreparedXades & Place;

interface State {
  made: Made;
  algorithm: DigestAlgorithm;
  /** Once there is an archive timestamp: the unsigned properties up to it. */
  archived?: string;
}

/** An XML signature in, around or beside a file (ETSI EN 319 132-1). */
export const xades = {
  name: 'xades' as const,
  signs: 'file',
  levels: ['B', 'T', 'LT', 'LTA'],
  packagings: [
    PACKAGINGS.enveloped,
    PACKAGINGS.enveloping,
    PACKAGINGS.detached,
    PACKAGINGS.archived,
  ],
  optionNames: ['packaging', 'profile', ...ALGORITHM_OPTION_NAMES, ...CLAIM_OPTION_NAMES],
  checkOptions,

  async prepare(signing) {
    const { options } = signing;
    const { slot, objectId, ...plan } = await planOf(signing);
    const { defaults, isLegacy } = options.profile
      ? PROFILES[options.profile]
      : ({} as Partial<Profile>);
    const claims = { ...defaults, ...options };
    return { ...(await prepareXades({ ...signing, ...plan, claims, isLegacy })), slot, objectId };
  },
  embed(prepared, value, { document, packaging }) {
    const made = madeOf(prepared, value);
    return packaging.result === 'detached'
      ? detachedFile(made.markup)
      : document.run(signedFile, { made });
  },

  extension: {
    keep: (prepared, value) => ({
      made: madeOf(prepared, value),
      algorithm: prepared.toBeSigned.digestAlgorithm,
    }),
    async extend(state, extending) {
      const { made, algorithm, archived } = state;
      const { document } = extending;
      const added = await raiseXades({
        ...extending,
        algorithm,
        archived,
        inspect: (question) => document.run(inspectSignature, { made, question }),
        onArchived: (upToIt) => extending.checkpoint(() => ({ ...state, archived: upToIt })),
      });
      return document.run(signedFile, { made, added });
    },
  },

  fileExtension: {
    packagingOf: ({ signature }) => (signature ? PACKAGINGS.archived : PACKAGINGS.enveloped),
    extend: extendXadesFile,
  },

  verification: {
    recognises: ({ document, signature }) => looksLikeXml(signature ?? document),
    verify(subject, trust) {
      const { document, signature, name } = subject;
      const setting = standingAlone(trust);
      return signature
        ? verifyDetached(subject, signature, setting)
        : verifyXades(document, setting, { name });
    },
  },

  tasks: {
    planEnveloped,
    planEnveloping,
    signedFile,
    inspectSignature,
    listSignatures,
    inspectListed,
    extendedFile,
  },
  needsThread: (error) => error instanceof BudgetExceeded,
  isRejection: ({ name }) => name === 'XmlRejected',
} satisfies SignatureFormat<XadesOptions, Prepared, State>;

async function planOf(signing: Signing<XadesOptions>): Promise<Omit<Plan, 'slot'> & Place> {
  const { packaging, document, documentName, options } = signing;
  const [algorithm] = signing.digestAlgorithms;
  const input = { hash: DIGEST_ALGORITHMS[algorithm].hash, profile: options.profile };
  if (packaging.name === 'enveloped') return document.run(planEnveloped, input);
  if (packaging.result === 'detached') {
    return {
      references: [fileReference(documentName ?? 'document', await document.digestWith(algorithm))],
    };
  }
  const further = await document.run(planEnveloping, input);
  if (further) return further;
  const objectId = newId();
  const reference = {
    uri: `#${objectId}`,
    type: `${DSIG}Object`,
    transforms: transform(Transform.base64),
    digest: await document.digestWith(algorithm),
    mimeType: ANY_FILE,
    description: documentName,
  };
  return { objectId, references: [reference] };
}

function madeOf({ id, withValue, slot, objectId }: Prepared, value: Buffer): Made {
  return { id, markup: withValue(value), slot, objectId };
}
