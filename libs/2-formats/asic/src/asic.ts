import { raiseSigner } from '#cades';
import {
  ALGORITHM_OPTION_NAMES,
  checkCmsClaims,
  CLAIM_OPTION_NAMES,
  claimAttributes,
  cmsBuilderOf,
  OptionRefused,
  type Packaging,
  type SignatureFormat,
  type SignedClaims,
  type Signing,
  type ToBeSigned,
} from '#pki';
import { prepareXades, xades } from '#xades';
import { BudgetExceeded } from '#xml';
import { ContainerRejected } from './container-rejected.js';
import { extendContainer } from './extend/extend-container.js';
import * as extensionTasks from './extend/tasks.js';
import { faultOfName } from './file-names.js';
import { apparentKind, type InnerFormat, type Kind, MEDIA_TYPES } from './kinds.js';
import { type Place, planSignature } from './sign/plan-signature.js';
import { raiseSignature, type State } from './sign/raise-signature.js';
import * as signingTasks from './sign/tasks.js';
import { verifyContainer } from './verify/verify-container.js';
import { looksLikeZip } from './zip/read-zip.js';
import { streamZip } from './zip/write-zip.js';

export interface AsicOptions extends SignedClaims {
  /** Default: that of the container's earlier signatures, else `xades`. */
  signatureFormat?: InnerFormat;
}

interface Prepared {
  place: Place;
  toBeSigned: ToBeSigned;
  withValue: (value: Buffer) => Buffer;
}

type ContainerFormat<Name> = SignatureFormat<AsicOptions, Prepared, State> & { name: Name };

/** A ZIP of any files with their signatures (ETSI EN 319 162-1). */
export const asice: ContainerFormat<'asice'> = {
  ...containerFormat('asice'),
  bundling: { faultOfName, pack: (files) => streamZip(MEDIA_TYPES.asice, files) },
};

/** The same for one file. */
export const asics = containerFormat('asics');

function containerFormat<Name extends Kind>(kind: Name): ContainerFormat<Name> {
  const packaging: Packaging = {
    name: 'container',
    needsContent: true,
    result: 'whole',
    contentType: MEDIA_TYPES[kind],
    extension: `.${kind}`,
  };
  return {
    name: kind,
    signs: 'file',
    levels: ['B', 'T', 'LT', 'LTA'],
    packagings: [packaging],
    optionNames: ['signatureFormat', ...ALGORITHM_OPTION_NAMES, ...CLAIM_OPTION_NAMES],

    checkOptions({ signatureFormat, policy, signerRole }) {
      if (signatureFormat === 'cades') checkCmsClaims({ policy });
      else xades.checkOptions({ policy, signerRole });
      return packaging;
    },

    prepare: (signing) => prepare(kind, signing),
    embed: ({ place, withValue }, value, { document }) =>
      document.run(signingTasks.signedContainer, { place, signature: withValue(value) }),

    extension: {
      keep: ({ place, withValue, toBeSigned }, value) => ({
        place,
        algorithm: toBeSigned.digestAlgorithm,
        signature: withValue(value).toString('base64'),
      }),
      extend: async (state, extending) =>
        extending.document.run(
          signingTasks.signedContainer,
          await raiseSignature(state, extending),
        ),
    },

    fileExtension: { packagingOf: () => packaging, extend: extendContainer },

    verification: {
      recognises: ({ document, signature }) =>
        !signature && looksLikeZip(document) && apparentKind(document) === kind,
      verify: ({ document }, trust) => verifyContainer(document, trust),
    },

    tasks: { planSignature, raiseSigner, ...signingTasks, ...extensionTasks },
    needsThread: (error) => error instanceof BudgetExceeded,
    isRejection: ({ name }) => name === 'ContainerRejected',
  };
}

async function prepare(kind: Kind, signing: Signing<AsicOptions>): Promise<Prepared> {
  const { document, documentName, options, chain, signatureScheme, signingTime, level } = signing;
  const [algorithm] = signing.digestAlgorithms;
  const plan = await document.run(planSignature, {
    kind,
    documentName,
    algorithm,
    asked: options.signatureFormat,
    isArchived: level === 'LTA',
  });
  const { place } = plan;
  if ('references' in plan) {
    const { references } = plan;
    const { toBeSigned, withValue } = await prepareXades({
      ...signing,
      references,
      claims: options,
    });
    return { place, toBeSigned, withValue: (value) => Buffer.from(withValue(value)) };
  }
  const cms = cmsBuilderOf(chain, algorithm, signatureScheme);
  return { place, ...cms.prepare(plan.digest, signingTime, cadesClaims(options)) };
}

/** The request was checked for XAdES, if only the container has chosen CAdES. */
function cadesClaims(claims: SignedClaims): Buffer[] {
  try {
    checkCmsClaims(claims);
  } catch (error) {
    if (!(error instanceof OptionRefused)) throw error;
    const message = `The container takes CAdES signatures, and ${error.option} ${error.message}.`;
    throw new ContainerRejected('changes-forbidden', message);
  }
  return claimAttributes(claims);
}
