import { cmsBuilderOf, extendCms, type PreparedCms, type SignatureFormat } from '#pki';
import { addValidationData } from './add-validation-data.js';
import { verifyDetached } from './verify-detached.js';

interface State {
  /** At level B, in base64. */
  cms: string;
}

/** A CMS signature over any file (ETSI EN 319 122-1). */
export const cades = {
  name: 'cades' as const,
  signs: 'file',
  levels: ['B', 'T', 'LT'],
  packagings: [
    {
      name: 'detached',
      needsContent: false,
      result: 'detached',
      contentType: 'application/pkcs7-signature',
      extension: '.p7s',
    },
  ],
  optionNames: [],

  prepare: ({ chain, documentSha256, signingTime }) =>
    cmsBuilderOf(chain).prepare(documentSha256, signingTime),
  embed: ({ withValue }, value) => withValue(value),

  extension: {
    keep: ({ withValue }, value) => ({ cms: withValue(value).toString('base64') }),
    async extend(state, extending) {
      const { cms, data } = await extendCms(Buffer.from(state.cms, 'base64'), extending);
      return data ? addValidationData(cms, data) : cms;
    },
  },

  verification: {
    recognises: ({ signature }) => signature !== undefined,
    verify: ({ document, signature }, trust) => verifyDetached(document, signature!, trust),
  },
} satisfies SignatureFormat<object, PreparedCms, State>;
