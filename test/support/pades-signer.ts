import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import {
  APPEARANCE_FONT,
  createCmsBuilder,
  createSandboxAuthority,
  issueSandboxCredential,
  signWithKey,
  type PadesOptions,
} from '#ades';
import { signPdf } from './sign-pdf.js';

export const appearanceFont = readFileSync(createRequire(import.meta.url).resolve(APPEARANCE_FONT));

/** Signs at level B in this process, with a new credential, and answers whole files. */
export async function padesSigner() {
  const authority = await createSandboxAuthority();
  const { chain, privateKey } = await issueSandboxCredential(authority, {
    name: 'Test',
    keyType: 'ec',
  });
  const cms = createCmsBuilder(chain);
  return {
    chain,
    sign: async (input: Buffer, options: Partial<PadesOptions> = {}) => {
      const all = { signingTime: new Date(), font: appearanceFont, chain, ...options };
      return Buffer.concat([input, await signPdf(input, all, cms, signWithKey(privateKey))]);
    },
  };
}
