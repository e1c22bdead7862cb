import { BudgetExceeded, type PreparedSignature, type Renderer } from '#pdf';
import {
  ALGORITHM_OPTION_NAMES,
  checkCmsClaims,
  CLAIM_OPTION_NAMES,
  claimAttributes,
  cmsBuilderOf,
  type DigestAlgorithm,
  type Packaging,
  type PreparedCms,
  SIGNATURE_TIMESTAMP_ROOM,
  type SignatureFormat,
} from '#pki';
import { checkEmptyFields, checkPlacement, checkReason } from './check-options.js';
import { isLightStamp, stampFault } from './check-stamp.js';
import { drawSample } from './draw-sample.js';
import { coveredParts, embedCms } from './embed-cms.js';
import { extendPades, type PadesState, stateOf } from './extend-pades.js';
import { extendPdf, standingOfPdf } from './extend-pdf.js';
import { checkValues, evidencePdf, listFields, planFields } from './form-tasks.js';
import { isSlowToDraw } from './is-slow-to-draw.js';
import type { RequestedOptions } from './pades-options.js';
import { hasAnchor, placeFields } from './place-fields.js';
import { addDataRevision, addSignatureRevision, addTimestampRevision } from './tasks.js';
import { verifyPdf } from './verify-pdf.js';

export interface PadesTools {
  /** Called only if a later change draws on a page. Without it, such a change is unrecognised. */
  loadRenderer?: () => Promise<Renderer>;
}

interface Prepared extends PreparedCms {
  revision: PreparedSignature;
}

const ENVELOPED: Packaging = {
  name: 'enveloped',
  needsContent: true,
  result: 'appended',
  contentType: 'application/pdf',
  extension: '.pdf',
};

/** A signature inside a PDF, added as an incremental update (ETSI EN 319 142-1). */
export const pades = {
  name: 'pades' as const,
  signs: 'PDF',
  levels: ['B', 'T', 'LT', 'LTA'],
  packagings: [ENVELOPED],
  optionNames: [
    'reason',
    'location',
    'contactInfo',
    'fieldName',
    'certify',
    'appearance',
    'emptyFields',
    'documentPassword',
    ...ALGORITHM_OPTION_NAMES,
    ...CLAIM_OPTION_NAMES,
  ],

  checkOptions(options) {
    checkCmsClaims(options);
    checkReason(options);
    checkPlacement(options);
    checkEmptyFields(options);
    return ENVELOPED;
  },

  async prepare({
    document,
    options,
    level,
    chain,
    signingTime,
    digestAlgorithms,
    signatureScheme,
  }) {
    const claims = claimAttributes(options);
    const sizes = digestAlgorithms.map((it) =>
      cmsBuilderOf(chain, it, signatureScheme).maxSizeWith(claims),
    );
    const timestamped = level !== 'B';
    const maxCmsSize = Math.max(...sizes) + (timestamped ? SIGNATURE_TIMESTAMP_ROOM : 0);
    const placed = hasAnchor(options) ? await document.run(placeFields, options) : undefined;
    const input = {
      ...options,
      ...placed,
      signingTime,
      chain,
      timestamped,
      maxCmsSize,
      digestAlgorithms,
    };
    const revision = await document.run(addSignatureRevision, input);
    const algorithm =
      (revision.digestAlgorithm as DigestAlgorithm | undefined) ?? digestAlgorithms[0];
    const digest = await document.digestWith(algorithm, coveredParts(revision));
    const cms = cmsBuilderOf(chain, algorithm, signatureScheme);
    return { ...cms.prepare(digest, undefined, claims), revision };
  },
  embed: ({ revision, withValue }, value) => embedCms(revision, withValue(value)),

  extension: {
    keep: ({ revision, withValue }, value) => stateOf(revision, withValue(value)),
    extend: extendPades,
  },

  fileExtension: { packagingOf: () => ENVELOPED, extend: extendPdf },

  drawing: { isSlow: isSlowToDraw, isLightToCheck: isLightStamp, faultOf: stampFault },

  verification: {
    // Also a file that is no PDF, so that the PDF reader says what is wrong with it.
    recognises: ({ signature }) => signature === undefined,
    verify: async (subject, trust, { loadRenderer }) => ({
      signatures: await verifyPdf(subject, trust, loadRenderer),
    }),
  },

  tasks: {
    checkValues,
    drawSample,
    evidencePdf,
    planFields,
    listFields,
    placeFields,
    addSignatureRevision,
    addTimestampRevision,
    addDataRevision,
    standingOfPdf,
  },
  needsThread: (error) => error instanceof BudgetExceeded,
  isRejection: ({ name }) => name === 'PdfRejected',
} satisfies SignatureFormat<RequestedOptions, Prepared, PadesState, PadesTools>;
