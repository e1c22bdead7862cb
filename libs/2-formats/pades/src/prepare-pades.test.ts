import { describe, expect, it, vi } from 'vitest';
import {
  assemblePdf,
  onePagePdf,
  replaceText,
  revise,
  samplePdf,
} from '../../../../test/support/sample-pdfs.js';
import { signPdf } from '../../../../test/support/sign-pdf.js';
import { type CmsBuilder, type SignFunction } from '#pki';

const options = { signingTime: new Date() };
const cms: CmsBuilder = {
  maxSize: 32,
  build: (digest, sign) => sign({ digestAlgorithm: 'SHA-256', digest }),
};
const echo: SignFunction = ({ digest }) => Promise.resolve(digest);

const withField = (field: string, signature = '') =>
  onePagePdf({
    catalog: '/AcroForm << /Fields [4 0 R] >>',
    objects: [
      '<< /FT /Sig /T (Parent) /Kids [5 0 R] >>',
      `<< /T (Child) ${field} >>`,
      `<< /Type /Sig ${signature} >>`,
    ],
  });
const transform = (method: string, parameters: string) =>
  `/Reference [<< /TransformMethod /${method} /TransformParams << ${parameters} >> >>]`;
const certified = (parameters: string) =>
  onePagePdf({
    catalog: '/Perms << /DocMDP 4 0 R >>',
    objects: [`<< ${transform('DocMDP', parameters)} >>`],
  });
const withPages = (pages: string) => assemblePdf(['<< /Pages 2 0 R >>', pages]);

describe('refuses, before any key operation,', () => {
  const plain = samplePdf();
  let longChain = plain;
  for (let count = 0; count < 4096; count++) longChain = revise(longChain, {}, '/Size 7');

  it.each<[string, string, string, Buffer]>([
    ['an empty file', 'not-a-pdf', 'no header', Buffer.alloc(0)],
    ['another format', 'not-a-pdf', 'no header', Buffer.from('GIF89a')],
    ['half a file', 'damaged', 'cut off', plain.subarray(0, 400)],
    ['half a revision', 'damaged', 'cut off', revise(plain, { '7 0': '1' }, '').subarray(0, -30)],
    ['a lost catalog', 'damaged', 'no catalog', replaceText(plain, '1 0 obj', '9 0 obj')],
    ['no catalog', 'damaged', 'no catalog', replaceText(plain, '/Root', '/Boot')],
    ['a page tree loop', 'damaged', 'loop', withPages('<< /Kids [2 0 R] >>')],
    ['no pages', 'damaged', 'no pages', withPages('<< /Kids [] >>')],
    [
      'annotations that only some viewers find',
      'damaged',
      'wrong generation',
      onePagePdf({ page: '/Annots 4 1 R', objects: ['[]'] }),
    ],
    [
      'annotations that are wrongly listed as free',
      'damaged',
      'not listed as in use',
      replaceText(
        onePagePdf({ page: '/Annots 4 0 R', objects: ['[]'] }),
        'n \ntrailer',
        'f \ntrailer',
      ),
    ],
    ['a form that is none', 'damaged', '/AcroForm', onePagePdf({ catalog: '/AcroForm 7' })],
    ['a reference loop', 'too-complex', 'nesting', withPages('2 0 R')],
    ['an endless /Prev chain', 'too-complex', 'sections', longChain],
    ['too many objects', 'too-complex', 'objects', revise(plain, { '9000000 0': '1' }, '')],
    ['too many values', 'too-complex', 'values', withPages(`[${'[]'.repeat(1_000_000)}]`)],
    ['a huge page', 'too-complex', 'appended', onePagePdf({ page: `/X (${'x'.repeat(2 ** 23)})` })],
    ['a certification of no changes', 'changes-forbidden', 'certified', certified('/P 1')],
    [
      'a certification that the catalog omits',
      'changes-forbidden',
      'certified',
      withField('/V 6 0 R', transform('DocMDP', '/P 1')),
    ],
    [
      'a signed lock of no changes',
      'changes-forbidden',
      'all changes',
      withField('/V 6 0 R /Lock << /Action /Include /Fields [] /P 1 >>'),
    ],
    [
      'a signed lock on all fields',
      'changes-forbidden',
      'new fields',
      withField('/V 6 0 R', transform('FieldMDP', '/Action /All')),
    ],
  ])('%s as %s', async (_, reason, cause, input) => {
    const sign = vi.fn(echo);
    const refusal = signPdf(input, options, cms, sign);
    await expect(refusal).rejects.toMatchObject({ name: 'PdfRejected', reason });
    await expect(refusal).rejects.toThrow(cause);
    expect(sign).not.toHaveBeenCalled();
  });
});

it.each([
  ['a certification that allows signing', certified('/P 2')],
  ['a certification with the default permission', certified('')],
  ['a lock on a field that is not signed yet', withField('/Lock << /Action /All /P 1 >>')],
  ['a field that is its own child', withField('/Kids [5 0 R]')],
])('signs despite %s', async (_, input) => {
  const tail = await signPdf(input, options, cms, echo);
  expect(tail.toString('latin1')).toContain('/T (Signature1)');
});

it('avoids a field name that an earlier signature locked', async () => {
  const input = withField('/V 6 0 R /Lock << /Action /Include /Fields [(Signature1)] >>');
  const tail = await signPdf(input, options, cms, echo);
  expect(tail.toString('latin1')).toContain('/T (Signature2)');
});

it("passes on the signer's own error", async () => {
  const error = new Error('The token is gone.');
  await expect(signPdf(samplePdf(), options, cms, () => Promise.reject(error))).rejects.toBe(error);
});

it('answers no file when the signature outgrows its room', async () => {
  const signing = signPdf(samplePdf(), options, { ...cms, maxSize: 31 }, echo);
  await expect(signing).rejects.toThrow('does not fit');
});
