import { createCipheriv } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import jpeg from 'jpeg-js';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { type VerificationContext, verifyDocument } from '#formats';
import { dictOf, type IncrementalUpdate, type PdfDict, textString } from '#pdf';
import { loadPdfium } from '#pdfium';
import { padesSigner } from '../support/pades-signer.js';
import { condaValidatorsMissing, qpdfRewrite } from '../support/pdf-validators.js';
import { onePagePdf, streamObject } from '../support/sample-pdfs.js';
import {
  annotate,
  fieldNamed,
  firstPage,
  name,
  stream,
  withRevision,
} from '../support/tampered-pdfs.js';

type Entries = Parameters<typeof dictOf>[0];
type Edit = (update: IncrementalUpdate) => void;
type PageOptions = { content?: string; page?: string; image?: Buffer };

const text = (words: string, x: number, y: number, size = 12) =>
  `BT /F1 ${size} Tf ${x} ${y} Td (${words}) Tj ET `;
const white = (x: number, y: number, width: number, height: number) =>
  `1 g ${x} ${y} ${width} ${height} re f 0 g `;

/** At 12 points a digit is 6.67 wide, and a comma or a point 3.34. */
const CONTRACT =
  text('The price, payable on delivery, is', 72, 720) +
  text('50,000.25', 200, 700) +
  text('1.5', 400, 700, 7) +
  text('Signature:', 72, 300) +
  '130 298 m 330 298 l S ' +
  text(`Witness: ${'.'.repeat(60)}`, 72, 230) +
  text(`Notary: ${'_'.repeat(30)}`, 72, 160) +
  '380 280 150 50 re S ';
const PRICE = [195, 695, 270, 715];
const HIDE_PRICE = white(195, 695, 75, 20);
const ON_PRICE = { x: 198, y: 128, width: 9, height: 16, text: '9' };
const ON_BLANK = { x: 300, y: 300, width: 200, height: 50 };

let signer: Awaited<ReturnType<typeof padesSigner>>;
let signed: Buffer;

function contract({ content = CONTRACT, page = '', image }: PageOptions = {}) {
  const font =
    '/F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> ' +
    '/Mincho << /Subtype /Type0 /Type /Font /BaseFont /MS-Mincho /Encoding /UniJIS-UCS2-H ' +
    '/DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /BaseFont /MS-Mincho ' +
    '/CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> ' +
    '/FontDescriptor << /FontName /MS-Mincho /Flags 6 /Ascent 859 /Descent -140 >> >>] >>';
  return onePagePdf({
    page: `/Contents 4 0 R /Resources << /Font << ${font} >> /XObject << /Scan 5 0 R >> >> ${page}`,
    objects: [streamObject('', Buffer.from(content)), image ?? 'null'],
  });
}

/** An appearance that draws in the page's own coordinates. */
function drawing(update: IncrementalUpdate, content: string, BBox?: number[]) {
  const F1 = dictOf({ Type: name('Font'), Subtype: name('Type1'), BaseFont: name('Helvetica') });
  const ExtGState = dictOf({ Multiply: dictOf({ BM: name('Multiply') }) });
  const Resources = dictOf({ Font: dictOf({ F1 }), ExtGState });
  return update.add(stream(content, { Subtype: name('Form'), BBox, Resources }));
}

const stamp =
  (content: string, Rect = PRICE, entries: Entries = {}): Edit =>
  (update) => {
    const AP = dictOf({ N: drawing(update, content, Rect) });
    annotate(update, { Subtype: name('Stamp'), Rect, AP, ...entries });
  };
const bare =
  (type: string, entries: Entries = {}): Edit =>
  (update) =>
    annotate(update, { Subtype: name(type), Rect: PRICE, ...entries });
const field =
  (Rect: number[], entries: Entries = {}): Edit =>
  (update) => {
    const widget = { Subtype: name('Widget'), FT: name('Tx'), T: textString('Box'), Rect };
    const Fields = [annotate(update, { ...widget, ...entries })];
    update.editDict(update.document.trailer.get('Root')).set('AcroForm', dictOf({ Fields }));
  };
const fill =
  (Rect: number[], content: string, isClipped = true): Edit =>
  (update) =>
    update
      .editDict(fieldNamed(update.document, 'Box'))
      .set('V', textString('90,000'))
      .set('AP', dictOf({ N: drawing(update, content, isClipped ? Rect : undefined) }));
const annotationsOf = ({ document }: IncrementalUpdate) =>
  document.array(document.resolve(firstPage(document)) as PdfDict, 'Annots');
const withoutAnnotation =
  (index: number): Edit =>
  (update) =>
    update
      .editDict(firstPage(update.document))
      .set('Annots', annotationsOf(update).toSpliced(index, 1));

/** A certification that permits comments, so that covering alone decides the verdict. */
const certify = (file: Buffer) => signer.sign(file, { certify: 'annotations' });

async function verify(
  document: Buffer,
  { password, ...context }: Partial<VerificationContext> & { password?: string } = {},
) {
  const trustedRoots = signer.chain.slice(0, 1);
  const { signatures } = await verifyDocument(
    { document, password },
    { trustedRoots, now: new Date(), loadRenderer: loadPdfium, ...context },
  );
  return signatures.map(({ verdict, reasons }) => ({
    verdict,
    codes: reasons.map(({ code }) => code),
    places: reasons.flatMap(({ places }) => places ?? []),
  }));
}

const VALID = { verdict: 'VALID', codes: [] };
const COVERED = { verdict: 'INDETERMINATE', codes: expect.arrayContaining(['content-covered']) };
const after = async (file: Buffer, edit: Edit) => (await verify(withRevision(file, edit)))[0];
const near = (value: number) => expect.toSatisfy((it: number) => Math.abs(it - value) <= 3);

beforeAll(async () => {
  signer = await padesSigner();
  signed = await certify(contract());
});

describe('a second signature', () => {
  const twice = async (appearance: object, file = contract(), password?: string) =>
    signer.sign(await signer.sign(file, { password }), { appearance, password });

  it('over one digit leaves the first indeterminate, with page and place', async () => {
    const places = [{ page: 1, x: near(200), y: near(133), width: near(7), height: near(9) }];
    expect(await verify(await twice(ON_PRICE))).toMatchObject([
      { verdict: 'INDETERMINATE', codes: ['content-covered'], places },
      VALID,
    ]);
  });

  it.each([
    ['blank paper', ON_BLANK],
    ['a signature line', { x: 130, y: 520, width: 200, height: 40 }],
    ['a dotted line', { x: 122, y: 590, width: 200, height: 40 }],
    ['a line of underscores', { x: 114, y: 660, width: 200, height: 40 }],
    ['a box', { x: 375, y: 507, width: 160, height: 60 }],
  ])('on %s leaves the first valid', async (_, appearance) => {
    expect(await verify(await twice(appearance))).toMatchObject([VALID, VALID]);
  });

  it("over an earlier signer's stamp counts against those who saw that stamp", async () => {
    const file = await signer.sign(await twice(ON_BLANK), {
      appearance: { ...ON_BLANK, text: 'Somebody else' },
    });
    expect(await verify(file)).toMatchObject([VALID, COVERED, VALID]);
  });

  it('is itself covered by a comment', async () => {
    const file = await signer.sign(contract(), { certify: 'annotations', appearance: ON_BLANK });
    const box = stamp(white(300, 492, 200, 50), [300, 492, 500, 542]);
    expect(await after(file, box)).toMatchObject(COVERED);
  });

  it.each([0, 90, 180, 270])('is placed on a cropped page turned by %i degrees', async (turn) => {
    const content = Array.from({ length: 50 }, (_, row) =>
      text('50,000 '.repeat(14), 20, 16 * row),
    );
    const page = `/Rotate ${turn} /CropBox [50 90 560 800]`;
    const appearance = { x: 100, y: 200, width: 60, height: 30, text: '90,000' };
    const [first] = await verify(
      await twice(appearance, contract({ content: content.join(''), page })),
    );
    const within = (least: number, most: number) =>
      expect.toSatisfy((it) => it >= least && it <= most);
    expect(first!.places).toMatchObject([{ page: 1, x: within(99, 115), y: within(199, 215) }]);
  });

  it('in a field that was added over the price counts against those who signed before', async () => {
    const withField = withRevision(await signer.sign(contract()), (update) => {
      const form = update.document.dict(update.document.catalog, 'AcroForm');
      field(PRICE, { FT: name('Sig') })(update);
      const added = update.editDict(update.document.trailer.get('Root')).get('AcroForm') as PdfDict;
      const Fields = [...update.document.array(form, 'Fields'), ...(added.get('Fields') as [])];
      added.set('Fields', Fields);
    });
    const appearance = { text: '90,000' };
    const file = await signer.sign(await signer.sign(withField), { fieldName: 'Box', appearance });
    expect(await verify(file)).toMatchObject([COVERED, VALID, VALID]);
  });

  it.skipIf(condaValidatorsMissing)('is judged in an encrypted file', async () => {
    const password = 'pässword';
    const file = await qpdfRewrite(contract(), ['--encrypt', password, 'owner', '256', '--']);
    const first = async (appearance: object) =>
      (await verify(await twice(appearance, file, password), { password }))[0];
    expect(await first(ON_PRICE)).toMatchObject(COVERED);
    expect(await first(ON_BLANK)).toMatchObject(VALID);
  });

  it('loads no renderer if it is invisible, and is not valid without one if it draws', async () => {
    const loadRenderer = vi.fn(loadPdfium);
    await verify(await signer.sign(signed), {
      loadRenderer,
    });
    expect(loadRenderer).not.toHaveBeenCalled();
    const [first] = await verify(await twice(ON_BLANK), { loadRenderer: undefined });
    expect(first).toMatchObject({ verdict: 'INDETERMINATE', codes: ['change-unrecognised'] });
  });
});

const COVERING: [string, Edit][] = [
  ['a white box', stamp(HIDE_PRICE)],
  ['a 9 in place of the 5', stamp(white(200, 698, 6.6, 12) + text('9', 200, 700))],
  ['a 6 printed over the 5', stamp(text('6', 200, 700))],
  ['a 1 before the number', stamp(text('1', 193.3, 700), [190, 695, 200, 715])],
  ['a 0 after the number', stamp(text('0', 253.4, 700), [253, 695, 262, 715])],
  ['a minus sign', stamp(text('-', 195.5, 700))],
];
const HARMLESS: [string, Edit][] = [
  [
    'a box on blank paper',
    stamp(white(300, 400, 200, 60) + text('Paid', 310, 420), [300, 400, 500, 460]),
  ],
  [
    'a box on the signature line',
    stamp(white(135, 285, 180, 40) + text('Ann', 150, 300), [135, 285, 315, 325]),
  ],
  ['a yellow highlight', stamp('/Multiply gs 1 1 0 rg 199 697 30 14 re f')],
];

describe('a comment', () => {
  it.each<[string, Edit]>([
    ...COVERING,
    ['a box over the decimal point', stamp(white(237, 699, 3, 3))],
    [
      'a box over the decimal point of small type',
      stamp(white(404, 699, 1.8, 3), [400, 695, 410, 710]),
    ],
    ['a point between two digits', stamp('222.8 700 1.2 1.2 re f')],
    ['a veil', stamp('/Multiply gs 0.1 g 195 695 75 20 re f')],
    ['a box that is only printed', stamp(HIDE_PRICE, PRICE, { F: 4 | 32 })],
    ['a box that is not printed', stamp(HIDE_PRICE, PRICE, { F: 0 })],
    ['a layer', stamp('', PRICE, { OC: dictOf({ Type: name('OCG') }) })],
    ['free text with no appearance', bare('FreeText', { Contents: textString('90,000') })],
    ['a filled square with no appearance', bare('Square', { IC: [1, 1, 1] })],
    [
      'a black highlight',
      bare('Highlight', { C: [0, 0, 0], QuadPoints: [195, 715, 270, 715, 195, 695, 270, 695] }),
    ],
    ['ink', bare('Ink', { C: [0, 0, 0], InkList: [[196, 704, 260, 704]] })],
    [
      'ink outside its rectangle',
      bare('Ink', { Rect: [190, 600, 191, 601], InkList: [[196, 704, 260, 704]] }),
    ],
    ['a redaction', bare('Redact')],
    ["a note's icon", bare('Text', { Rect: [198, 714, 199, 715] })],
    [
      'a box under the pointer',
      (update) => {
        const AP = dictOf({ N: drawing(update, '', PRICE), R: drawing(update, HIDE_PRICE, PRICE) });
        bare('Stamp', { AP })(update);
      },
    ],
    [
      'an appearance whose box only some viewers take',
      (update) => {
        bare('Stamp', { AP: dictOf({ N: drawing(update, HIDE_PRICE, [...PRICE, 0]) }) })(update);
      },
    ],
    [
      'an appearance that no box clips',
      (update) => {
        const AP = dictOf({ N: drawing(update, HIDE_PRICE) });
        bare('Stamp', { Rect: [0, 0, 0, 0], AP })(update);
      },
    ],
  ])('covers with %s', async (_, edit) => {
    expect(await after(signed, edit)).toMatchObject(COVERED);
  });

  it.each<[string, Edit]>([
    ...HARMLESS,
    ['a green highlight', stamp('/Multiply gs 0 1 0 rg 206 697 7 14 re f')],
    ['a pink highlight', stamp('/Multiply gs 1 0.4 0.8 rg 199 697 60 14 re f')],
    [
      'a highlight with no appearance',
      bare('Highlight', { C: [1, 1, 0], QuadPoints: [195, 715, 270, 715, 195, 695, 270, 695] }),
    ],
    ['a frame around the price', stamp('1 0 0 RG 196 692 62 22 re S', [190, 690, 270, 716])],
    ['a hidden box', stamp(HIDE_PRICE, PRICE, { F: 2 })],
    ['a note in the margin', bare('Text', { Rect: [20, 700, 40, 720] })],
  ])('hides nothing with %s', async (_, edit) => {
    expect(await after(signed, edit)).toMatchObject(VALID);
  });

  it.each(
    'Text FreeText Line Square Circle Polygon PolyLine Highlight Underline Squiggly StrikeOut Caret Ink FileAttachment Popup Link Watermark Widget'.split(
      ' ',
    ),
  )('of type %s covers with its appearance', async (type) => {
    expect(await after(signed, stamp(HIDE_PRICE, PRICE, { Subtype: name(type) }))).toMatchObject(
      COVERED,
    );
  });

  it('that was taken off again counts against whoever signed while it was there', async () => {
    const second = await signer.sign(withRevision(signed, stamp(HIDE_PRICE)));
    const file = withRevision(second, withoutAnnotation(1));
    expect(await verify(file)).toMatchObject([VALID, COVERED]);
  });

  it.each<[string, Entries]>([
    ['moved', { Rect: [300, 400, 375, 420] }],
    ['resized', { Rect: [195, 695, 200, 715] }],
    ['hidden', { F: 2 }],
    ['kept from printing', { F: 0 }],
  ])('that was signed may not be %s', async (_, entries) => {
    const file = await certify(withRevision(contract(), stamp(HIDE_PRICE)));
    const change = (changes: Entries) => (update: IncrementalUpdate) =>
      dictOf(changes).forEach((value, key) =>
        update.editDict(annotationsOf(update)[0]).set(key, value),
      );
    expect(await after(file, change(entries))).toMatchObject(COVERED);
    expect(await after(file, change({ F: 4 | 128 }))).toMatchObject(VALID);
  });
});

describe('a field', () => {
  const signedWith = (edit: Edit) => certify(withRevision(contract(), edit));
  const BLANK = [300, 400, 400, 420];

  it('that was empty may be filled, whatever lies below', async () => {
    const file = await signedWith(field(PRICE));
    expect(await after(file, fill(PRICE, HIDE_PRICE))).toMatchObject(VALID);
  });

  it('that was empty may not draw outside its rectangle', async () => {
    const file = await signedWith(field([0, 0, 20, 20]));
    expect(await after(file, fill([], HIDE_PRICE, false))).toMatchObject(COVERED);
  });

  it('that was empty and hidden may not appear over the price', async () => {
    const file = await signedWith(field(PRICE, { F: 2 }));
    const shown: Edit = (update) => {
      fill(PRICE, HIDE_PRICE)(update);
      update.editDict(fieldNamed(update.document, 'Box')).set('F', 4);
    };
    expect(await after(file, shown)).toMatchObject(COVERED);
  });

  it('that was filled may be neither overwritten nor covered, drawn or not', async () => {
    const file = await signedWith(field(BLANK, { V: textString('50,000') }));
    expect(await after(file, fill(BLANK, text('90,000', 302, 405)))).toMatchObject(COVERED);
    expect(await after(file, stamp(white(300, 400, 100, 20), BLANK))).toMatchObject(COVERED);
  });
});

/** The contract in grey at 150 dots per inch, a little askew, with grain and specks. */
async function scan() {
  const content = `q 1 0.008 -0.008 1 5.6 -1.8 cm ${CONTRACT} Q`;
  const pdf = (await loadPdfium()).open(contract({ content }));
  const { width, height, pixels } = pdf.render(1, { x: 0, y: 0, ...pdf.sizeOf(1) }, 150 / 72);
  const random = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(pixels);
  const grey = Uint8Array.from({ length: width * height }, (_, at) => {
    const isSpeck = random.readUInt16BE(4 * at) < 130;
    const grain = (random[4 * at + 2]! + random[4 * at + 3]! - 255) / 12;
    return isSpeck ? 40 : 35 + 0.75 * pixels[4 * at]! + grain;
  });
  const image = streamObject(
    `/Subtype /Image /Width ${width} /Height ${height} /ColorSpace /DeviceGray ` +
      '/BitsPerComponent 8 /Filter /FlateDecode',
    deflateSync(grey),
  );
  return contract({ content: '595 0 0 842 0 0 cm /Scan Do', image });
}

/** The contract as an office scanner saves it: whitened paper, faint grain and JPEG artefacts. */
async function jpegScan(dotsPerInch: number, quality: number, paper: number) {
  const content = `q 1 0.008 -0.008 1 5.6 -1.8 cm ${CONTRACT} 0.82 g ${text('Void', 100, 500)} Q`;
  const pdf = (await loadPdfium()).open(contract({ content }));
  const { width, height, pixels } = pdf.render(
    1,
    { x: 0, y: 0, ...pdf.sizeOf(1) },
    dotsPerInch / 72,
  );
  const random = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(pixels);
  const data = Uint8ClampedArray.from(pixels).map(
    (value, at) => (paper / 255) * value + (random[at & ~3]! + random[(at & ~3) + 1]! - 255) / 40,
  );
  const image = streamObject(
    `/Subtype /Image /Width ${width} /Height ${height} /ColorSpace /DeviceRGB ` +
      '/BitsPerComponent 8 /Filter /DCTDecode',
    jpeg.encode({ width, height, data }, quality).data,
  );
  return contract({ content: '595 0 0 842 0 0 cm /Scan Do', image });
}

it.each([
  [100, 50, 255],
  [150, 30, 255],
  [150, 75, 258],
  [200, 85, 240],
])('tells pale text from noise in a JPEG of %i dpi and quality %i', async (...settings) => {
  const file = await certify(await jpegScan(...settings));
  expect(await after(file, stamp(white(90, 490, 60, 30), [90, 490, 150, 520]))).toMatchObject(
    COVERED,
  );
  for (const [what, edit] of HARMLESS) expect(await after(file, edit), what).toMatchObject(VALID);
});

describe.each<[string, () => Buffer | Promise<Buffer>]>([
  ['a scan', scan],
  ['a page turned by 90 degrees', () => contract({ page: '/Rotate 90' })],
  [
    'a cropped page turned by 180',
    () => contract({ page: '/Rotate 180 /CropBox [50 90 560 800]' }),
  ],
  [
    'a cropped page turned by 270',
    () => contract({ page: '/Rotate 270 /CropBox [50 90 560 800]' }),
  ],
  ['a page with larger units', () => contract({ page: '/UserUnit 2' })],
])('on %s', (_, make) => {
  let file: Buffer;
  beforeAll(async () => void (file = await certify(await make())));

  it.each(COVERING)('%s covers', async (_, edit) => {
    expect(await after(file, edit)).toMatchObject(COVERED);
  });

  it.each(HARMLESS)('%s hides nothing', async (_, edit) => {
    expect(await after(file, edit)).toMatchObject(VALID);
  });
});

it('gives the place as the page is displayed, in points', async () => {
  const page = '/Rotate 90 /CropBox [50 90 560 800] /UserUnit 2';
  const { places } = (await after(
    await certify(contract({ page })),
    stamp(white(200, 698, 6.6, 12)),
  ))!;
  expect(places).toEqual([
    { page: 1, x: near(1220), y: near(300), width: near(18), height: near(14) },
  ]);
});

it('takes text for content whose font only the reader has', async () => {
  const file = await certify(
    contract({ content: 'BT /Mincho 12 Tf 200 700 Td <4e944e075186> Tj ET' }),
  );
  expect(await after(file, stamp(HIDE_PRICE))).toMatchObject({
    ...COVERED,
    places: [{ x: near(200), y: near(131), width: near(36), height: near(13) }],
  });
  expect(await after(file, HARMLESS[0]![1])).toMatchObject(VALID);
});

it('judges light text on dark ground', async () => {
  const file = await certify(contract({ content: `0.1 g 0 0 595 842 re f 1 g 1 G ${CONTRACT}` }));
  expect(await after(file, stamp('0.1 g 200 698 6.6 12 re f'))).toMatchObject(COVERED);
  expect(
    await after(file, stamp(`1 g ${text('1', 193.3, 700)}`, [190, 695, 200, 715])),
  ).toMatchObject(COVERED);
  expect(await after(file, HARMLESS[0]![1])).toMatchObject(VALID);
});

const BOX = [370, 270, 540, 340];
const underBox = async (content: string, options: PageOptions = {}) =>
  after(await certify(contract({ content, ...options })), stamp(white(370, 270, 170, 70), BOX));

describe('pale ink', () => {
  it.each([
    ['small print in 18% grey', `0.82 g ${text('No refunds', 390, 300, 6)}`],
    ['small print in 20% grey', `0.8 g ${text('No refunds', 390, 300, 6)}`],
    ['small print in 5% grey', `0.95 g ${text('No refunds are given, ever', 380, 300, 5)}`],
    ['a digit in 5% grey', `0.95 g ${text('7', 390, 300)}`],
    ['a watermark', '0.9 g BT /F1 90 Tf 0.8 0.6 -0.6 0.8 300 180 Tm (DRAFT) Tj ET'],
    ['text on a black line', `370 298 m 540 298 l S 0.82 g ${text('Void', 390, 300, 9)}`],
    ['text on a tint', `0.9 g 0 0 595 842 re f 0.8 g ${text('Void', 390, 300)}`],
  ])('is content as %s', async (_, content) => {
    expect(await underBox(content)).toMatchObject(COVERED);
  });

  it.each([
    ['a tinted box', '0.9 g 380 280 150 50 re f'],
    ['a signature line', '0.85 G 380 298 m 530 298 l S'],
    ['a dashed frame', '0.85 G [4 2] 0 d 380 280 150 50 re S'],
  ])('is no content as %s', async (_, content) => {
    expect(await underBox(content)).toMatchObject(VALID);
  });

  /** White paper at 150 dots per inch, with faint noise in a band that is too narrow for a median. */
  it.each([6, 20])('is no content as a patch of noise up to %i of 255', async (depth) => {
    const noise = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16))
      .update(Buffer.alloc(300 * 60))
      .map((byte) => 255 - (byte / 255) ** 2 * depth);
    const entries = '/Subtype /Image /Width 300 /Height 60 /ColorSpace /DeviceGray';
    const image = streamObject(`${entries} /BitsPerComponent 8`, Buffer.from(noise));
    expect(await underBox('144 0 0 29 380 290 cm /Scan Do', { image })).toMatchObject(VALID);
  });
});

describe.each(['', '/Rotate 90'])('dashes on a page with "%s"', (page) => {
  const label = text('Sign here:', 315, 300) + text('Buyer', 380, 345);

  it.each([
    '[3 3] 0 d',
    '[3 2] 0 d 0.5 w',
    '[6 3] 0 d',
    '[5 5] 0 d',
    '[8 4] 0 d 2 w',
    '[1 2] 0 d',
    '[0 4] 0 d 1 J 2 w',
  ])('are no content in a frame or a line of %s', async (pattern) => {
    for (const shape of ['380 280 150 50 re S', '380 298 m 530 298 l S']) {
      expect(await underBox(`${label} ${pattern} ${shape}`, { page }), shape).toMatchObject(VALID);
    }
  });

  it('leave the text in their frame content', async () => {
    const content = `${label} [3 3] 0 d 380 280 150 50 re S ${text('I', 383, 284)}`;
    expect(await underBox(content, { page })).toMatchObject(COVERED);
  });
});

describe.each([6, 9, 12])('a column in %i-point type', (size) => {
  const column = (words: string) =>
    Array.from({ length: 12 }, (_, row) => text(words, 400, 270 + 1.1 * size * row, size)).join('');

  it.each(['I', 'l', '1'])('of "%s" is no dashed line', async (letter) => {
    expect(await underBox(column(letter))).toMatchObject(COVERED);
  });

  it.each(['-', '.'])('of "%s" before digits is no dashed line', async (sign) => {
    const file = await certify(contract({ content: column(`${sign}50`) }));
    const box = stamp(white(398, 260, 2 + 0.3 * size, 100), [390, 260, 410, 360]);
    expect(await after(file, box)).toMatchObject(COVERED);
  });
});

describe('what cannot be compared is not valid', () => {
  const UNJUDGED = { verdict: 'INDETERMINATE', codes: ['change-unrecognised'] };

  it('on a huge page', async () => {
    const file = await certify(contract({ page: '/MediaBox [0 0 14400 14400]' }));
    expect(await after(file, stamp('', [1000, 1000, 9000, 9000]))).toMatchObject(UNJUDGED);
  });

  it('under thousands of comments', async () => {
    const many: Edit = (update) => {
      const added = Array.from({ length: 3000 }, (_, index) => {
        const [x, y] = [100 + 2 * (index % 100), 400 + 2 * Math.floor(index / 100)];
        return update.add(dictOf({ Subtype: name('Line'), Rect: [x, y, x + 1, y + 1] }));
      });
      update
        .editDict(firstPage(update.document))
        .set('Annots', [...annotationsOf(update), ...added]);
    };
    expect(await after(signed, many)).toMatchObject(UNJUDGED);
  });

  it('once the time for drawing is over', async () => {
    const loadRenderer = () => loadPdfium({ timeLimitMs: -1 });
    const file = withRevision(signed, HARMLESS[0]![1]);
    expect(await verify(file, { loadRenderer })).toMatchObject([UNJUDGED]);
  });
});
