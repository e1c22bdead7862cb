import { beforeAll, describe, expect, it } from 'vitest';
import {
  createCmsBuilder,
  createSandboxAuthority,
  issueSandboxCredential,
  signPdf,
  signWithKey,
  type KeyMaterial,
  type PadesOptions,
} from '#ades';
import { PdfRejected } from '#pdf';
import { corpus } from '../support/corpus.js';
import {
  expectSoundSignature,
  pdfsig,
  qpdfObjects,
  qpdfRewrite,
} from '../support/pdf-validators.js';
import { onePagePdf, replaceText, revise, samplePdf, startXrefOf } from '../support/sample-pdfs.js';

let rsa: KeyMaterial;
let ec: KeyMaterial;

beforeAll(async () => {
  const authority = await createSandboxAuthority();
  rsa = await issueSandboxCredential(authority, { name: 'RSA', keyType: 'rsa' });
  ec = await issueSandboxCredential(authority, { name: 'ECDSA', keyType: 'ec' });
});

async function signed(input: Buffer, key = rsa, options: Partial<PadesOptions> = {}) {
  const tail = await signPdf(
    input,
    { signingTime: new Date(), ...options },
    createCmsBuilder(key.chain),
    signWithKey(key.privateKey),
  );
  return Buffer.concat([input, tail]);
}

async function expectTwoSoundSignatures(input: Buffer) {
  const once = await signed(input, rsa);
  await expectSoundSignature(input, once);
  await expectSoundSignature(once, await signed(once, ec));
}

describe('a file signed with RSA and then ECDSA has two sound signatures', () => {
  it.each([
    '--object-streams=disable',
    '--object-streams=generate',
    '--object-streams=generate --compress-streams=n',
    '--linearize',
    '--linearize --object-streams=generate',
    '--qdf',
    '--qdf --object-streams=generate',
  ])('as written by qpdf %s', async (options) => {
    await expectTwoSoundSignatures(await qpdfRewrite(samplePdf({ pages: 3 }), options.split(' ')));
  });

  const plain = samplePdf({ text: 'Plain' });
  const field = (name: string) => `<< /FT /Tx /T ${name} >>`;
  it.each(
    Object.entries({
      'a megabyte of content': samplePdf({ size: 2 ** 20, pages: 200 }),
      'bytes before the header': Buffer.concat([Buffer.from('\ufeff\r\n'), plain]),
      'padding after the end': Buffer.concat([plain, Buffer.alloc(300)]),
      'a web page after the end': Buffer.concat([plain, Buffer.from('<p>(done</p>'.repeat(500))]),
      'no last line end': plain.subarray(0, -1),
      'startxref one short': replaceText(plain, /\d+(?=\n%%EOF)/, `${startXrefOf(plain) - 1}`),
      'startxref one long': replaceText(plain, /\d+(?=\n%%EOF)/, `${startXrefOf(plain) + 1}`),
      'too small a /Size': replaceText(plain, '/Size 7', '/Size 3'),
      'too large a /Size': replaceText(plain, '/Size 7', '/Size 70'),
      'entries of 19 bytes': replaceText(plain, / ([nf]) \n/g, ' $1\n'),
      'entries of 21 bytes': replaceText(plain, / ([nf]) \n/g, ' $1 \r\n'),
      'a table numbered from 1': replaceText(plain, 'xref\n0 7', 'xref\n1 7'),
      'a freed form': revise(
        onePagePdf({ catalog: '/AcroForm 4 0 R', objects: ['<< /Fields [] >>'] }),
        { '4 1': null },
        '/Size 5',
      ),
      'a page under a reused number': revise(
        revise(onePagePdf(), { '3 1': null }, '/Size 4'),
        {
          '2 0': '<< /Type /Pages /Count 1 /Kids [3 1 R] /MediaBox [0 0 9 9] /Resources << >> >>',
          '3 1': '<< /Type /Page /Parent 2 0 R >>',
        },
        '/Size 4',
      ),
      'a form inside the catalog': onePagePdf({
        catalog: '/AcroForm << /Fields [4 0 R] >>',
        objects: [field('(Name)')],
      }),
      'indirect form entries': onePagePdf({
        catalog: '/AcroForm 4 0 R',
        page: '/Annots 7 0 R',
        objects: ['<< /Fields 5 0 R /SigFlags 6 0 R >>', '[]', '0', '[]'],
      }),
    }),
  )('with %s', async (_, input) => {
    await expectTwoSoundSignatures(input);
  });
});

describe('the new revision', () => {
  it('names its field apart from every other, whatever their encoding', async () => {
    const utf16 = Buffer.from('\ufeffSignature2', 'utf16le').swap16().toString('hex');
    const input = onePagePdf({
      catalog: '/AcroForm << /Fields [4 0 R 5 0 R] >>',
      objects: [
        '<< /FT /Tx /T (Signature1) >>',
        '<< /Kids [6 0 R] >>',
        `<< /FT /Tx /T <${utf16}> /Parent 5 0 R >>`,
      ],
    });
    const signatures = await pdfsig(await signed(await signed(input)));
    expect(signatures.map(({ field }) => field)).toEqual(['Signature3', 'Signature4']);
  });

  it("keeps the user's text as text", async () => {
    const text = { reason: ') /Type /X >> \\', location: 'Žilina 東京 🖋', contactInfo: 'a\r\nb' };
    const signingTime = new Date('2030-01-02T03:04:05Z');
    const objects = await qpdfObjects(await signed(samplePdf(), rsa, { ...text, signingTime }));
    expect(Object.values(objects)).toContainEqual(
      expect.objectContaining({
        '/Type': '/Sig',
        '/M': "u:D:20300102030405+00'00'",
        '/Reason': `u:${text.reason}`,
        '/Location': `u:${text.location}`,
        '/ContactInfo': `u:${text.contactInfo}`,
      }),
    );
  });

  it('keeps every value of the objects that it rewrites', async () => {
    const odd = '/Odd#20Key [0.00000012 -3.50 /A#2fB (\\000\\377\\r\\(x\r\n) <0a1> true null]';
    const input = onePagePdf({ catalog: odd, page: odd });
    const [before, after] = [await qpdfObjects(input), await qpdfObjects(await signed(input))];
    expect(after['1 0 R']).toMatchObject(before['1 0 R'] as object);
    expect(after['3 0 R']).toMatchObject(before['3 0 R'] as object);
  });

  it('leaves alone an annotation array that other pages may share', async () => {
    const input = onePagePdf({ page: '/Annots 4 0 R', objects: ['[]'] });
    expect((await qpdfObjects(await signed(input)))['4 0 R']).toEqual([]);
  });

  it("keeps the trailer's entries, but for those whose object is gone", async () => {
    const input = onePagePdf({
      objects: ['<< >>'],
      trailer: '/Info 4 0 R /ID [(a) (b)] /Gone [5 0 R]',
    });
    const { trailer } = await qpdfObjects(await signed(input));
    expect(trailer).toMatchObject({ '/Info': '4 0 R', '/ID': ['u:a', expect.any(String)] });
    expect(trailer).not.toHaveProperty('/Gone');
  });

  it('gives no meaning to a reference that pointed at nothing', async () => {
    const output = await signed(onePagePdf({ page: '/Contents [4 0 R 5 0 R]' }));
    expect(output.toString('latin1')).not.toMatch(/^[45] 0 obj/m);
    expect(await pdfsig(output)).toMatchObject([{ valid: true }]);
  });
});

describe('the validators', () => {
  it('fail a file with a flipped byte', async () => {
    const input = samplePdf({ size: 20_000 });
    const output = await signed(input);
    output.writeUInt8(output.readUInt8(10_000) ^ 1, 10_000);
    await expect(expectSoundSignature(input, output)).rejects.toThrow('starts with the input');
    const flipped = output.subarray(0, input.length);
    await expect(expectSoundSignature(flipped, output)).rejects.toThrow('the new signature');
    expect(await pdfsig(output)).toMatchObject([{ validation: 'Digest Mismatch.' }]);
  });

  it('fail a file that is unsigned, or goes on after its signature', async () => {
    const input = samplePdf();
    const longer = Buffer.concat([await signed(input), Buffer.from('\n')]);
    await expect(expectSoundSignature(input, input)).rejects.toThrow('the new signature');
    await expect(expectSoundSignature(input, longer)).rejects.toThrow('the new signature');
  });

  it('fail a file that lost an earlier signature', async () => {
    const once = await signed(onePagePdf());
    const formless = revise(
      once,
      { '1 0': '<< /Type /Catalog /Pages 2 0 R >>', '3 0': '<< /Type /Page /Parent 2 0 R >>' },
      '/Size 8',
    );
    await expect(expectSoundSignature(once, await signed(formless))).rejects.toThrow('earlier');
  });

  it('fail a file whose structure got worse', async () => {
    const input = onePagePdf();
    const page = '<< /Type /Page /Parent 2 0 R /Contents 4 0 R >>';
    const stream = '<< /Length 1 >>\nstream\nq Q q Q\nendstream';
    const worse = revise(input, { '3 0': page, '4 0': stream }, '/Size 5');
    await expect(expectSoundSignature(input, await signed(worse))).rejects.toThrow('qpdf');
  });
});

it('refuses an encrypted file, even one that opens without a password', async () => {
  const input = await qpdfRewrite(samplePdf(), ['--encrypt', '', 'owner', '256', '--']);
  await expect(signed(input)).rejects.toMatchObject({ reason: 'encrypted' });
});

describe.skipIf(corpus.length === 0)('the corpus', () => {
  it.each(corpus)('$file: $sign', async ({ read, sign, encrypted }) => {
    const input = read();
    const outcome = await signed(input).catch((error: unknown) => {
      if (error instanceof PdfRejected) return error;
      throw error;
    });
    if (sign.startsWith('refuse:')) {
      expect(outcome).toMatchObject({ reason: sign.slice('refuse:'.length) });
    } else if (!(outcome instanceof PdfRejected)) await expectSoundSignature(input, outcome);
    else if (encrypted) expect(outcome.reason).toBe('encrypted');
    else expect(sign, outcome.message).toBe('either');
  });
});
