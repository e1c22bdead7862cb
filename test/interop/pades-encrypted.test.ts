import { beforeAll, describe, expect, it } from 'vitest';
import { BudgetExceeded, PdfDocument } from '#pdf';
import {
  createCmsBuilder,
  createSandboxAuthority,
  issueSandboxCredential,
  signWithKey,
  type KeyMaterial,
} from '#pki';
import { decodeStream } from '../../libs/1-foundations/pdf/src/streams/decode-stream.js';
import {
  dictOf,
  PdfName,
  PdfStream,
  PdfString,
} from '../../libs/1-foundations/pdf/src/syntax/values.js';
import { IncrementalUpdate } from '../../libs/1-foundations/pdf/src/update/incremental-update.js';
import {
  condaValidatorsMissing,
  expectSoundSignature,
  mutoolRewrite,
  qpdfObjects,
  qpdfRewrite,
} from '../support/pdf-validators.js';
import { pyhankoFaults, type SignedPair } from '../support/pyhanko-faults.js';
import { onePagePdf, replaceText, revise, streamObject } from '../support/sample-pdfs.js';
import { signPdf } from '../support/sign-pdf.js';

const REASON = 'Schválené 東京';
const plain = onePagePdf({
  catalog: '/Lang (en-GB) /Metadata 4 0 R /AcroForm << /Fields [5 0 R] /DA (0 g) >>',
  page: '/Contents 6 0 R',
  objects: [
    streamObject('/Type /Metadata /Subtype /XML', Buffer.from('<metadata/>')),
    '<< /FT /Tx /T (Signature1) >>',
    streamObject('', Buffer.from('q Q')),
  ],
});

const METHODS = {
  'RC4-40': '40',
  'RC4-128': '128 --use-aes=n',
  'RC4-128 in a crypt filter': '128 --use-aes=n --force-V4',
  'AES-128': '128 --use-aes=y',
  'AES-128 with clear metadata': '128 --use-aes=y --cleartext-metadata',
  'AES-256 R5': '256 --force-R5',
  'AES-256 R6': '256',
  'AES-256 R6 with clear metadata': '256 --cleartext-metadata',
};

function encrypted(method: string, { user = 'user', owner = 'owner', options = '' } = {}) {
  const encryption = ['--allow-weak-crypto', '--encrypt', user, owner, ...method.split(' '), '--'];
  return qpdfRewrite(plain, [...encryption, ...options.split(' ').filter(Boolean)]);
}

const latin1 = (text: string) => Buffer.from(text, 'latin1');
const languageOf = (document: PdfDocument) =>
  (document.get(document.catalog, 'Lang') as PdfString).bytes.toString();
const contentOf = (document: PdfDocument, key: string) =>
  decodeStream(
    document.get(document.catalog, key) as PdfStream,
    document.resolve,
    document.budget,
  ).toString();

let key: KeyMaterial;

beforeAll(async () => {
  key = await issueSandboxCredential(await createSandboxAuthority(), { name: 'A', keyType: 'ec' });
});

async function signed(input: Buffer, password?: string) {
  const options = { signingTime: new Date(), reason: REASON, password };
  const cms = createCmsBuilder(key.chain);
  return Buffer.concat([input, await signPdf(input, options, cms, signWithKey(key.privateKey))]);
}

describe('an encrypted file takes a sound signature from its user, and one from its owner', () => {
  const pairs: SignedPair[] = [];

  async function expectSoundAndSecret(name: string, input: Buffer, password = 'user') {
    const once = await signed(input, password);
    const twice = await signed(once, 'owner');
    pairs.push({ name, input: once, output: twice, password });
    await expectSoundSignature(input, once, password);
    await expectSoundSignature(once, twice, password);

    const objects = Object.values(await qpdfObjects(twice, password));
    for (const entries of [
      { '/Reason': `u:${REASON}` },
      { '/T': 'u:Signature3' },
      { '/Lang': 'u:en-GB' },
    ]) {
      expect(objects).toContainEqual(expect.objectContaining(entries));
    }
    expect(twice.toString('latin1')).not.toMatch(/Signature\d|en-GB|feff00530063/);
    expect(contentOf(new PdfDocument(twice, { password }), 'Metadata')).toBe('<metadata/>');
  }

  it.each(Object.entries(METHODS))('qpdf: %s', async (name, method) => {
    await expectSoundAndSecret(name, await encrypted(method));
  });

  it.each([
    ['RC4-128', '--object-streams=generate'],
    ['AES-128', '--object-streams=generate --linearize'],
    ['AES-256 R6', '--object-streams=generate'],
  ] as const)('qpdf: %s, %s, no user password', async (name, options) => {
    const input = await encrypted(METHODS[name], { user: '', options });
    await expectSoundAndSecret(`${name} ${options}`, input, '');
  });

  it.each(['rc4-40', 'rc4-128', 'aes-128', 'aes-256'])('mutool: %s', async (method) => {
    const input = await mutoolRewrite(plain, ['-E', method, '-U', 'user', '-O', 'owner']);
    await expectSoundAndSecret(`mutool ${method}`, input);
  });

  it.skipIf(condaValidatorsMissing)('and pyHanko agrees on each of those', async () => {
    // To compare revisions it decrypts the 11 bytes of metadata, though they are in the clear.
    const decryptsClearMetadata = expect.stringMatching(/^earlier signature.*IV size \(11\)/);
    expect(await pyhankoFaults(pairs, key.chain.at(-1)!)).toEqual({
      // pyHanko 0.17 has no revision 5.
      'AES-256 R5': 'input and output: ValueError: The password does not open the file.',
      'AES-128 with clear metadata': decryptsClearMetadata,
      'AES-256 R6 with clear metadata': decryptsClearMetadata,
    });
  });
});

describe('passwords', () => {
  it.each(['RC4-40', 'AES-128', 'AES-256 R6'] as const)(
    'are missing or wrong, in %s',
    async (name) => {
      const input = await encrypted(METHODS[name]);
      const refusal = (cause: string) => ({
        reason: 'password-required',
        message: expect.stringContaining(cause),
      });
      await expect(signed(input)).rejects.toMatchObject(refusal('none was given'));
      await expect(signed(input, 'User')).rejects.toMatchObject(refusal('is wrong'));
    },
  );

  const hex = (text: string) => Buffer.from(text).toString('hex');
  it.each([
    ['PDFDocEncoding', 'AES-128', 'pä€Ł', '70e4a095'],
    ['PDFDocEncoding, typed decomposed', 'AES-128', 'pa\u0308', '70e4'],
    ['Windows-1252', 'RC4-128', 'pä€', '70e480'],
    ['UTF-8', 'RC4-128', 'пароль', hex('пароль')],
    ['their first 32 bytes', 'RC4-128', 'x'.repeat(40), hex('x'.repeat(32))],
    ['SASLprep', 'AES-256 R6', 'Ⅸ\u00ad\u00a0a\u0308密', hex('IX ä密')],
    ['UTF-8 that skipped SASLprep', 'AES-256 R6', 'Ⅸª', hex('Ⅸª')],
    ['their first 127 bytes', 'AES-256 R5', 'x'.repeat(200), hex('x'.repeat(127))],
  ] as const)('open a file that has them as %s', async (_, name, password, user) => {
    const options = '--password-mode=hex-bytes';
    const input = await encrypted(METHODS[name], { user, owner: 'abcd', options });
    expect(languageOf(new PdfDocument(input, { password }))).toBe('en-GB');
  });

  it('are ignored by a file that needs none', async () => {
    for (const input of [plain, await encrypted('256', { user: '' })]) {
      expect(languageOf(new PdfDocument(input, { password: 'other' }))).toBe('en-GB');
    }
  });
});

describe('permissions', () => {
  it.each([
    ['256', true, true],
    ['256 --modify-other=n', false, true],
    ['128 --annotate=n', false, true],
    ['256 --annotate=n --form=n', false, false],
    ['40 --annotate=n', false, false],
  ])('of %s bind the user alone', async (method, canAddFields, canFillFields) => {
    const input = await encrypted(method);
    const of = (password: string) => new PdfDocument(input, { password }).permissions;
    expect(of('user')).toEqual({ canAddFields, canFillFields });
    expect(of('owner')).toEqual({ canAddFields: true, canFillFields: true });
  });

  it('are not widened by editing /P', async () => {
    const input = await encrypted('256 --annotate=n', { user: '' });
    const edited = replaceText(input, '/P -36 ', '/P -04 ');
    expect(new PdfDocument(edited).permissions.canAddFields).toBe(false);
  });
});

describe('crypt filters', () => {
  it.each(['RC4-128', 'AES-128', 'AES-256 R6'] as const)(
    'hide a new stream, in %s',
    async (name) => {
      const input = await encrypted(METHODS[name], { user: '' });
      const update = new IncrementalUpdate(new PdfDocument(input));
      const note = new PdfString(latin1('a note'), 'literal');
      const stream = update.add(new PdfStream(dictOf({ Note: note }), () => latin1('new content')));
      update.editDict(update.document.trailer.get('Root')).set('New', stream);
      const output = Buffer.concat([input, update.write().toBuffer()]);
      expect(output.toString('latin1')).not.toMatch(/new content|a note/);
      const decrypted = await qpdfRewrite(output, ['--decrypt', '--compress-streams=n']);
      expect(decrypted.toString('latin1')).toMatch(/\(a note\)[^]*stream\nnew content/);
    },
  );

  it('leave clear a stream that chooses Identity', async () => {
    const input = await encrypted(METHODS['AES-128'], { user: '' });
    const update = new IncrementalUpdate(new PdfDocument(input));
    const dict = dictOf({ Filter: [new PdfName('Crypt')] });
    const stream = update.add(new PdfStream(dict, () => latin1('in the clear')));
    update.editDict(update.document.trailer.get('Root')).set('New', stream);
    const output = Buffer.concat([input, update.write().toBuffer()]);
    expect(output.includes('in the clear')).toBe(true);
    expect(contentOf(new PdfDocument(output), 'New')).toBe('in the clear');
  });

  it('leave strings clear when /StrF is Identity', async () => {
    const input = await encrypted(METHODS['AES-128'], { user: '' });
    const output = await signed(replaceText(input, ' /StrF /StdCF ', '/StrF/Identity'));
    expect(Object.values(await qpdfObjects(output))).toContainEqual(
      expect.objectContaining({ '/Reason': `u:${REASON}` }),
    );
    expect(output.includes('feff00530063')).toBe(true);
  });
});

it.each([
  ['certificates', '/Filter /Adobe.PubSec /SubFilter /adbe.pkcs7.s5 /V 4'],
  ['rights-management', '/Filter /Adobe.APS /V 4'],
  ['unknown method', '/Filter /Standard /V 6 /R 7'],
])('says so of encryption by %s, which no password opens', async (cause, entries) => {
  await expect(
    signed(onePagePdf({ trailer: `/Encrypt << ${entries} >>` }), 'x'),
  ).rejects.toMatchObject({
    reason: 'unsupported-encryption',
    message: expect.stringContaining(cause),
  });
});

it('refuses a file whose last revision dropped its encryption', async () => {
  const input = revise(await encrypted('256'), {}, '/Size 8');
  await expect(signed(input, 'user')).rejects.toMatchObject({ reason: 'damaged' });
});

it('derives an AES-128 key within the quick budget, but not one of AES-256 R6', async () => {
  const open = (input: Buffer) => new PdfDocument(input, { password: 'user', budget: 'quick' });
  expect(languageOf(open(await encrypted(METHODS['AES-128'])))).toBe('en-GB');
  const slow = await encrypted('256');
  expect(() => open(slow)).toThrow(BudgetExceeded);
});
