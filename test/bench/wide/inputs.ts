import { randomBytes } from 'node:crypto';
import { qpdfRewrite } from '../../support/pdf-validators.js';
import { padesSigner } from '../../support/pades-signer.js';
import { onePagePdf, samplePdf } from '../../support/sample-pdfs.js';
import { newDocuments } from '../documents.js';
import { KB, MB } from './subject.js';

export const SMALL = 18 * KB;
export const SMALL_AND_LARGE = [SMALL, 5 * MB];

export const newPdf = (size = SMALL) => newDocuments(1, size)[0]!;

export const pagedPdf = (pages: number) => samplePdf({ text: 'Page of a lease', pages });

/** Small objects that the catalog leads to, as a tagged PDF has them. */
export function crowdedPdf(objects: number) {
  const kids = Array.from({ length: objects }, (_, index) => `${index + 5} 0 R`);
  const tag = () => `<< /S /P /P 4 0 R /Pg 3 0 R /Alt <${randomBytes(4).toString('hex')}> >>`;
  return onePagePdf({
    catalog: '/StructTreeRoot 4 0 R',
    objects: [`<< /Type /StructTreeRoot /K [${kids.join(' ')}] >>`, ...kids.map(tag)],
  });
}

export const inObjectStreams = (pdf: Buffer) => qpdfRewrite(pdf, ['--object-streams=generate']);

export const encrypted = (pdf: Buffer, password: string) =>
  qpdfRewrite(pdf, ['--encrypt', password, 'owner', '256', '--']);

const signedPdfs = [newPdf()];

/** Signed so many times over, by a key that the service does not trust. */
export async function oftenSignedPdf(signatures: number) {
  const { sign } = await padesSigner();
  while (signedPdfs.length <= signatures) signedPdfs.push(await sign(signedPdfs.at(-1)!));
  return signedPdfs[signatures]!;
}
