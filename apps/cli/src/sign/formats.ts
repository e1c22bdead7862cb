import type { BatchOptions, Signature } from '#client';

/** How the command treats the files of one format and packaging. */
export interface Handling {
  /** What follows the document's name in the name of the result. */
  extension: string;
  /** Otherwise only the file's hash is sent. */
  sendsContent: boolean;
  /** The files of a folder that are signed. Default: all. */
  inputs?: RegExp;
}

export const HANDLINGS: Record<Signature['format'], (options: BatchOptions) => Handling> = {
  pades: () => ({ extension: '', sendsContent: true, inputs: /\.pdf$/i }),
  cades: ({ packaging }) =>
    packaging === 'enveloping'
      ? { extension: '.p7m', sendsContent: true }
      : { extension: '.p7s', sendsContent: false },
  xades({ packaging, level }) {
    if (packaging === 'detached') return { extension: '.xades.xml', sendsContent: level === 'LTA' };
    if (packaging === 'enveloping') return { extension: '.xml', sendsContent: true };
    return { extension: '', sendsContent: true, inputs: /\.(xml|xsig)$/i };
  },
  asice: () => ({ extension: '.asice', sendsContent: true }),
  asics: () => ({ extension: '.asics', sendsContent: true }),
  jades: ({ packaging, serialization, level }) => ({
    extension: serialization === 'compact' ? '.jws' : '.jades.json',
    sendsContent: packaging !== 'detached' || level === 'LTA',
  }),
  raw: () => ({ extension: '.sig', sendsContent: false }),
};
