import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { embedCms, prepareDocumentTimestamp, preparePades, type Appearance } from '#pades';
import { checkAppearance, BudgetExceeded } from '#pdf';
import {
  answerTimestampRequest,
  createSandboxAuthority,
  issueSandboxTimestampAuthority,
  MAX_TIMESTAMP_SIZE,
  requestTimestamp,
} from '#pki';
import { condaValidatorsMissing, pyhankoValidate, veraPdf } from '../support/conda-validators.js';
import { corpus } from '../support/corpus.js';
import { appearanceFont, padesSigner, withScaledImage } from '../support/pades-signer.js';
import { expectSoundSignature, qpdfRewrite } from '../support/pdf-validators.js';
import { renderPage, textLines } from '../support/rendered-page.js';
import {
  flatJpeg,
  noisePng,
  QUARTERS,
  sampleExif,
  sampleJpeg,
  samplePng,
} from '../support/sample-images.js';
import { assemblePdf, onePagePdf, samplePdf, streamObject } from '../support/sample-pdfs.js';
import { LEFT_TO_RIGHT, RIGHT_TO_LEFT } from '../support/script-samples.js';
import { digestOf } from '../support/sign-pdf.js';

const { sign, chain } = await padesSigner();
const progressive = await sharp(samplePng()).jpeg({ progressive: true }).toBuffer();
const withCmykProfile = await sharp(samplePng({ quarters: Array(4).fill([0, 0, 0]) }))
  .withIccProfile('cmyk')
  .jpeg()
  .toBuffer();
const box = { x: 20, y: 30, width: 200, height: 100 };
const boxBounds = { left: 20, top: 30, right: 220, bottom: 130 };
const blank = onePagePdf({ page: '/MediaBox [0 0 300 200]' });
const UPRIGHT = ['red', 'green', 'blue', 'yellow'];

const show = (appearance: Appearance, input = blank) =>
  sign(input, { appearance: { ...box, ...appearance } });

/** The colours in the four quarters around the middle of `box`. */
function quartersOf(page: ReturnType<typeof renderPage>) {
  return [60, 100].flatMap((y) => [105, 135].map((x) => page.colourAt(x, y)));
}

function expectInk(page: ReturnType<typeof renderPage>, bounds: typeof boxBounds) {
  const ink = page.ink();
  for (const side of ['left', 'top', 'right', 'bottom'] as const) {
    expect(Math.abs(ink[side] - bounds[side]), side).toBeLessThanOrEqual(1);
  }
}

describe('an appearance is upright and in place', () => {
  const inheriting = (entries: string) =>
    assemblePdf([
      '<< /Type /Catalog /Pages 2 0 R >>',
      `<< /Type /Pages /Count 1 /Kids [3 0 R] /MediaBox [-10 -20 500 400] ${entries} >>`,
      '<< /Type /Page /Parent 2 0 R /Resources << >> >>',
    ]);

  it.each([
    '',
    ...[0, 90, 180, 270, -90, 450].map((angle) => `/Rotate ${angle} /CropBox [40 70 440 370]`),
    '/Rotate 90 /CropBox [540 370 40 -30]',
  ])('on a page that inherits "%s"', async (entries) => {
    const page = renderPage(await show({ image: samplePng() }, inheriting(entries)));
    expectInk(page, boxBounds);
    expect(quartersOf(page)).toEqual(UPRIGHT);
  });

  it('on a page whose unit is two points', async () => {
    const input = onePagePdf({ page: '/MediaBox [0 0 150 150] /UserUnit 2 /Rotate 270' });
    const page = renderPage(await show({ image: samplePng() }, input), 1, ['-scale-to', '300']);
    expectInk(page, boxBounds);
    expect(quartersOf(page)).toEqual(UPRIGHT);
  });

  it.each(['/P 3 0 R', '', '/P 2 0 R'])(
    'in the rectangle of an existing widget with "%s", whatever position is given',
    async (entries) => {
      const input = onePagePdf({
        catalog: '/AcroForm << /Fields [4 0 R] >>',
        page: '/Rotate 90 /Annots [5 0 R]',
        objects: [
          '<< /FT /Sig /T (Here) /Kids [5 0 R] >>',
          `<< /Type /Annot /Subtype /Widget /Parent 4 0 R /Rect [130 220 30 20] ${entries} >>`,
        ],
      });
      const appearance = { image: samplePng(), page: 7, x: 0, y: 0, width: 9, height: 9 };
      const page = renderPage(await sign(input, { fieldName: 'Here', appearance }));
      expectInk(page, boxBounds);
      expect(quartersOf(page)).toEqual(UPRIGHT);
    },
  );

  it('in an encrypted file', async () => {
    const input = await qpdfRewrite(blank, ['--encrypt', 'user', 'owner', '256', '--']);
    const appearance = { ...box, image: sampleJpeg(), text: 'Geheim' };
    const output = await sign(input, { password: 'user', appearance });
    expect(textLines(output, ['-upw', 'user'])).toEqual(['Geheim']);
    expect(renderPage(output, 1, ['-upw', 'user']).colourAt(40, 70)).toBe('red');
  });
});

describe('pages', () => {
  const leaf = (parent: number) => `<< /Type /Page /Parent ${parent} 0 R >>`;
  const tree = assemblePdf([
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Count 4 /Kids [3 0 R 4 0 R 5 0 R 6 0 R] /MediaBox [0 0 300 200] >>',
    '<< /Type /Pages /Parent 2 0 R /Count 2 /Kids [7 0 R 8 0 R] >>',
    leaf(2),
    '<< /Type /Pages /Parent 2 0 R /Count 0 /Kids [] >>',
    leaf(2),
    leaf(3),
    leaf(3),
  ]);

  it.each([
    [2, 2],
    [3, 3],
    [-1, 4],
    [-4, 1],
  ])('page %i is the one displayed as %i', async (page, shown) => {
    const output = await show({ page, text: 'Here' }, tree);
    expect(textLines(output, ['-f', `${shown}`, '-l', `${shown}`])).toEqual(['Here']);
  });

  it('are not read on the way to one of 10,000', async () => {
    const input = samplePdf({ text: 'Body', pages: 10_000 });
    const whole = await show({ page: 7000, text: 'Here' }, input);
    expect(textLines(whole, ['-f', '7000', '-l', '7000'])).toContain('Here');
    // Object 5005 is page 5000, which no longer parses.
    input.write(')', input.indexOf('\n5005 0 obj\n') + 12);
    await expect(show({ page: 5000 }, input)).rejects.toMatchObject({ reason: 'damaged' });
    await expect(show({ page: 7000 }, input)).resolves.toBeDefined();
  });

  it.each<[Appearance, string]>([
    [{ page: 5 }, 'page-not-found'],
    [{ page: -5 }, 'page-not-found'],
    [{ page: 0 }, 'page-not-found'],
    [{ x: 101 }, 'outside-page'],
    [{ y: 101 }, 'outside-page'],
    [{ x: -1 }, 'outside-page'],
    [{ width: 0 }, 'outside-page'],
    [{ height: undefined }, 'position-required'],
  ])('%o is refused as %s', async (position, reason) => {
    await expect(show(position, tree)).rejects.toMatchObject({ reason });
  });

  it('are named with their size when a rectangle reaches past them', async () => {
    await expect(show({ x: 10, y: 20, width: 900, height: 30 }, samplePdf())).rejects.toThrow(
      /page, which is 595 by 842 .* is 900 by 30\. From the top-left corner, its x is 10 and its y is 20/,
    );
  });
});

describe('text', () => {
  it('can be copied as it was written, and leaves the signature sound', async () => {
    const lines = ['Příliš žluťoučký kůň', 'Ελλάδα Подпись €', 'Tiếng Việt office', ') Tj (\\ ✓😀'];
    const output = await show({ text: lines.join('\r\n').normalize('NFD') });
    expect(textLines(output, ['-raw'])).toEqual(lines);
    expect(output.length - blank.length).toBeLessThan(20_000);
    await expectSoundSignature(blank, output);
  });

  it('names the signer and the time by default', async () => {
    const signingTime = new Date('2030-01-02T03:04:05Z');
    const output = await sign(blank, { appearance: box, signerName: 'Müller AG', signingTime });
    expect(textLines(output)).toEqual(['Digitally signed by Müller AG', '2030-01-02 03:04:05 UTC']);
  });

  it('tells a signer whose name no font has what to give instead', async () => {
    const signerName = '𓀀';
    await expect(sign(blank, { appearance: box, signerName })).rejects.toThrow(
      /signer's name.*"𓀀" \(U\+13000\).*appearance\.text.*appearance\.image/,
    );
    const output = await sign(blank, { appearance: { ...box, text: 'Yamada' }, signerName });
    expect(textLines(output)).toEqual(['Yamada']);
  });

  it.each([
    [undefined, '2030-07-01 23:04:05 UTC'],
    ['europe/berlin', '2030-07-02 01:04:05 UTC+02:00'],
    ['America/St_Johns', '2030-07-01 20:34:05 UTC-02:30'],
    ['Africa/Abidjan', '2030-07-01 23:04:05 UTC'],
  ])('fills in placeholders, with the time in %s', async (timeZone, date) => {
    const text = '{signer}: {reason}{location} {other}\n{date}';
    const output = await sign(blank, {
      appearance: { ...box, width: 280, text, timeZone },
      reason: '{date} $&',
      signingTime: new Date('2030-07-01T23:04:05Z'),
    });
    expect(textLines(output)).toEqual(['Quillgate sandbox: Test: {date} $& {other}', date]);
  });

  it('keeps the date in order in a right-to-left line', async () => {
    const signingTime = new Date('2030-01-02T03:04:05Z');
    const output = await sign(blank, { appearance: { ...box, text: 'في {date}' }, signingTime });
    expect(textLines(output).join()).toContain('2030-01-02 03:04:05 UTC');
  });

  it('is wrapped and shrunk until all of it is inside the rectangle', async () => {
    const text = `${'Wrapped words. '.repeat(30)}${'0123456789abcdef'.repeat(8)}`;
    const output = await show({ text });
    expect(textLines(output).join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
    // Anything that ran over would be clipped, and so reach the very edge.
    const { left, top, right, bottom } = renderPage(output).ink();
    expect(Math.min(left - 20, top - 30, 220 - right, 130 - bottom)).toBeGreaterThanOrEqual(1);
    expect(bottom - top).toBeGreaterThan(70);
  });

  it('is refused if it would be too small to read', async () => {
    const refusal = show({ text: 'word '.repeat(300), width: 40, height: 20 });
    await expect(refusal).rejects.toThrow('does not fit');
  });

  // pdftotext reads glyphs by their place on the page, and turns right-to-left ones around.
  it.each(['שלום עולם', 'توقيع رقمي', 'Signed שלום עולם today'])(
    '"%s" is in order',
    async (text) => {
      const lines = textLines(await show({ text }));
      expect(lines.map((line) => line.replaceAll(' ', ''))).toEqual([text.replaceAll(' ', '')]);
    },
  );

  it('keeps numbers and brackets readable in a right-to-left line, which ends on the right', async () => {
    const output = await show({ text: 'א (12) ב' });
    const words = textLines(output, ['-bbox']).flatMap((line) => {
      const [, x, word] = /xMin="([\d.]+)".*>(.+)<\/word>/.exec(line) ?? [];
      return word ? { x: Number(x), word } : [];
    });
    expect(words.sort((a, b) => a.x - b.x).map(({ word }) => word)).toEqual(['ב', '(12)', 'א']);
    expect(renderPage(output).ink().right).toBeGreaterThan(214);
  });

  it('stands beside an image', async () => {
    const output = await show({ text: 'Beside', image: samplePng() });
    const page = renderPage(output);
    expect([page.colourAt(40, 70), page.colourAt(90, 90)]).toEqual(['red', 'yellow']);
    expect(textLines(output, ['-x', '111', '-y', '30', '-W', '109', '-H', '100'])).toEqual([
      'Beside',
    ]);
  });
});

describe('images', () => {
  const turnedPng = (exif: Buffer) => samplePng({ chunks: { eXIf: [...exif] } });
  const onBlue = onePagePdf({
    page: '/MediaBox [0 0 300 200] /Contents 4 0 R',
    objects: [streamObject('', Buffer.from('0 0 1 rg 0 0 300 200 re f'))],
  });
  const palette = { colourType: 3, quarters: [[0], [1], [2], [3]] };
  const wide = QUARTERS.map((it) => it.map((sample) => sample * 257));
  const withAlpha = QUARTERS.map((it, index) => [...it, index === 0 ? 0 : 255]);
  const seeThrough = ['blue', 'green', 'blue', 'yellow'];

  it.each<[string, Buffer, string[]]>([
    ['interlaced PNG', samplePng({ interlaced: true }), UPRIGHT],
    ['16-bit PNG', samplePng({ depth: 16, quarters: wide }), UPRIGHT],
    ['PNG with bytes after its end', Buffer.concat([samplePng(), Buffer.from('\r\n')]), UPRIGHT],
    ['PNG with alpha', samplePng({ colourType: 6, quarters: withAlpha }), seeThrough],
    [
      'PNG with a transparent colour',
      samplePng({ chunks: { tRNS: [0, 255, 0, 0, 0, 0] } }),
      seeThrough,
    ],
    [
      'PNG with a palette',
      samplePng({ ...palette, depth: 2, chunks: { PLTE: QUARTERS.flat(), tRNS: [0] } }),
      seeThrough,
    ],
    [
      '1-bit PNG',
      samplePng({ colourType: 0, depth: 1, quarters: [[0], [1], [1], [0]] }),
      ['black', 'white', 'white', 'black'],
    ],
    [
      'grey PNG with alpha',
      samplePng({
        colourType: 4,
        quarters: [
          [0, 255],
          [0, 0],
          [255, 255],
          [0, 0],
        ],
      }),
      ['black', 'blue', 'white', 'blue'],
    ],
    ['PNG of orientation 3', turnedPng(sampleExif(3)), ['yellow', 'blue', 'green', 'red']],
    ['PNG of orientation 6', turnedPng(sampleExif(6, 'II')), ['blue', 'red', 'yellow', 'green']],
    ['PNG whose EXIF data is cut off', turnedPng(sampleExif(6).subarray(0, 14)), UPRIGHT],
    ['grey JPEG', flatJpeg([10]), Array(4).fill('black')],
    ['CMYK JPEG', flatJpeg([255, 0, 0, 255]), Array(4).fill('red')],
    ['CMYK JPEG with a profile', withCmykProfile, Array(4).fill('black')],
    ['progressive JPEG', progressive, UPRIGHT],
    [
      'JPEG with a video after its end',
      Buffer.concat([progressive, Buffer.alloc(2000, 'ffda0002', 'hex')]),
      UPRIGHT,
    ],
    ['JPEG', sampleJpeg(1), UPRIGHT],
    ['JPEG of orientation 2', sampleJpeg(2), ['green', 'red', 'yellow', 'blue']],
    ['JPEG of orientation 3', sampleJpeg(3), ['yellow', 'blue', 'green', 'red']],
    ['JPEG of orientation 4', sampleJpeg(4), ['blue', 'yellow', 'red', 'green']],
    ['JPEG of orientation 5', sampleJpeg(5), ['red', 'blue', 'green', 'yellow']],
    ['JPEG of orientation 6', sampleJpeg(6), ['blue', 'red', 'yellow', 'green']],
    ['JPEG of orientation 7', sampleJpeg(7), ['yellow', 'green', 'blue', 'red']],
    ['JPEG of orientation 8', sampleJpeg(8), ['green', 'yellow', 'red', 'blue']],
  ])('a %s shows as it should', async (_, image, colours) => {
    expect(quartersOf(renderPage(await show({ image }, onBlue)))).toEqual(colours);
  });

  it('keep their aspect ratio, once turned', async () => {
    const page = renderPage(await show({ image: sampleJpeg(6) }));
    expectInk(page, { ...boxBounds, left: 95, right: 145 });
  });

  it.each(['srgb', 'rgb16'])(
    'have the colours that their profile means, from %s',
    async (space) => {
      const plain = samplePng({ quarters: Array(4).fill([200, 60, 90]) });
      const image = await sharp(plain).toColourspace(space).withIccProfile('p3').png().toBuffer();
      const shown = renderPage(await show({ image })).rgbAt(105, 60);
      [200, 60, 90].forEach((sample, at) => expect(Math.abs(shown[at]! - sample)).toBeLessThan(4));
    },
  );

  it('add less than 400 KB, even as noise with transparency across a page', async () => {
    const page = onePagePdf({ page: '/MediaBox [0 0 595 842]' });
    const plain = await sign(page);
    const output = await show({ image: noisePng(900), x: 0, y: 0, width: 595, height: 842 }, page);
    expect(output.includes('/SMask')).toBe(true);
    expect(output.length - plain.length).toBeLessThan(400_000);
  });

  it("leave a photograph's metadata behind", async () => {
    const output = await show({ image: sampleJpeg(1, 'Taken at home') });
    expect(output.includes('Taken at home')).toBe(false);
  });
});

describe('is checked without a document', () => {
  it.each<[Appearance, string]>([
    [{ text: 'By 𓀀署\u0b80' }, '"𓀀" (U+13000), "\u0b80" (U+0B80)'],
    [{ text: 'a\u0007\ud800' }, 'U+0007, U+D800'],
    [{ text: 'a'.repeat(2001) }, 'longer than 2000'],
  ])('for fault %#', async (appearance, cause) => {
    expect(checkAppearance(appearance, appearanceFont)).toEqual({
      field: Object.keys(appearance)[0],
      message: expect.stringContaining(cause),
    });
    await expect(show(appearance)).rejects.toThrow(cause);
  });

  it('and passes with joiners, direction marks and tabs', () => {
    const appearance = { text: '\u2067می\u200cخواهم\u2069\t✔\ufe0f' };
    expect(checkAppearance(appearance, appearanceFont)).toBeUndefined();
  });
});

it('a short Latin stamp is within the quick budget, and a long or Chinese one is not', () => {
  const options = { signingTime: new Date(), quick: true, font: appearanceFont };
  const prepare = (text: string) =>
    preparePades(blank, { ...options, appearance: { ...box, text } }, 100);
  expect(prepare('Geprüft – {date}').contentsLength).toBe(202);
  expect(() => prepare('word '.repeat(100))).toThrow(BudgetExceeded);
  expect(() => prepare('署名')).toThrow(BudgetExceeded);
});

it('an image is within the quick budget', async () => {
  const options = { signingTime: new Date(), quick: true, font: appearanceFont };
  const appearance = await withScaledImage({ ...box, image: samplePng() });
  expect(preparePades(blank, { ...options, appearance }, 100).tail.includes('/Image')).toBe(true);
});

describe('an archival file', () => {
  /** With no output intent, which is the strictest case for colour and transparency. */
  function archival(part: number, level: string) {
    const xmp =
      '<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">' +
      '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description rdf:about="" ' +
      `xmlns:pdfaid="http://www.aiim.org/pdfa/ns/id/" pdfaid:part="${part}" pdfaid:conformance="${level}"/>` +
      '</rdf:RDF></x:xmpmeta><?xpacket end="w"?>';
    return onePagePdf({
      catalog: '/Metadata 4 0 R',
      trailer: '/ID [<01> <01>]',
      objects: [streamObject('/Type /Metadata /Subtype /XML', Buffer.from(xmp))],
    });
  }
  const translucent = samplePng({
    colourType: 6,
    quarters: QUARTERS.map((it, index) => [...it, [255, 255, 128, 0][index]!]),
  });

  it('is told from others, whether the metadata begins at an odd or an even byte', async () => {
    for (const name of ['/A', '/AB']) {
      const objects = [
        streamObject('', Buffer.from('An XMP packet that claims nothing. '.repeat(9))),
      ];
      const input = onePagePdf({ catalog: `/Metadata 4 0 R ${name} 1`, objects });
      expect((await show({ text: 'a' }, input)).includes('/CalGray')).toBe(false);
    }
    expect((await show({ text: 'a' }, archival(1, 'B'))).includes('/CalGray')).toBe(true);
  });

  it('shows a translucent image as it looks on white', async () => {
    const page = renderPage(await show({ image: translucent }, archival(1, 'B')));
    expect(quartersOf(page)).toEqual(['red', 'green', 'other', 'white']);
    expect(page.rgbAt(105, 100)[0]).toBeCloseTo(127, -1);
  });

  it.skipIf(condaValidatorsMissing)(
    'takes a document timestamp that suits both veraPDF and a certification of no changes',
    async () => {
      const key = await issueSandboxTimestampAuthority(await createSandboxAuthority());
      const files = await Promise.all(
        [undefined, { ...box, text: 'Once' }].map(async (appearance) => {
          const file = await sign(archival(1, 'B'), { certify: 'no-changes', appearance });
          const prepared = prepareDocumentTimestamp(file, {}, MAX_TIMESTAMP_SIZE);
          const { token } = await requestTimestamp(digestOf(file, prepared), (it) =>
            answerTimestampRequest(key, it),
          );
          const output = Buffer.concat([file, embedCms(prepared, token)]);
          expect(renderPage(output).ink()).toEqual(renderPage(file).ink());
          expect(textLines(output)).toEqual(textLines(file));
          return output;
        }),
      );
      expect((await veraPdf(files)).map(({ failures }) => failures)).toEqual([[], []]);
      for (const result of await pyhankoValidate(files, { roots: chain.slice(-1) })) {
        expect(result.signatures[0], result.error).toMatchObject({
          bottomLine: true,
          changes: 'LTA_UPDATES',
        });
      }
    },
    120_000,
  );

  it.skipIf(condaValidatorsMissing)(
    'stays PDF/A, as veraPDF judges',
    async () => {
      const samples = corpus.filter(({ file }) => /pdfa|ua-and-a/.test(file));
      const inputs = [
        archival(1, 'B'),
        archival(2, 'U'),
        archival(3, 'B'),
        ...samples.map(({ read }) => read()),
      ];
      const groups = await Promise.all(
        inputs.map(async (input) => [
          input,
          await sign(input),
          await show(
            { height: 50, text: Object.values({ ...LEFT_TO_RIGHT, ...RIGHT_TO_LEFT }).join(' ') },
            input,
          ),
          await sign(input, {
            certify: 'form-filling',
            appearance: { ...box, height: 50, image: translucent, text: 'Žluť q\u0303 שלום لا' },
          }),
          await show(
            { height: 50, image: flatJpeg([0, 0, 255, 255]) },
            await show({ height: 50, image: flatJpeg([10]) }, input),
          ),
        ]),
      );
      const results = await veraPdf(groups.flat());
      expect(results.slice(0, 15).map(({ profile, failures }) => [profile, failures])).toEqual(
        ['1b', '2u', '3b'].flatMap((it) =>
          Array(5).fill([expect.stringMatching(new RegExp(it, 'i')), []]),
        ),
      );
      results.forEach((result, index) => expect(result).toEqual(results[index - (index % 5)]));
    },
    120_000,
  );
});
