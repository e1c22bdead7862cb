import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { ASYNC, createTenant, form, operatorOf, type Tenant } from '../support/api-client.js';
import { runCommand } from '../support/command.js';
import {
  expectSoundSignature,
  pdfsig,
  qpdfObjects,
  qpdfRewrite,
} from '../support/pdf-validators.js';
import { noisePng, sampleJpeg, samplePng } from '../support/sample-images.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { textLines } from '../support/rendered-page.js';
import { type Stack, startStack } from '../support/stack.js';
import { storedText } from '../support/stored-text.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const BOX = { x: 50, y: 42, width: 200.5, height: 100 };
const PASSWORD = 'A secret pässword';
const image = samplePng().toString('base64');

let stack: Stack;
let tenant: Tenant;

beforeAll(async () => {
  stack = await startStack({ env: { QGW_LOG_LEVEL: 'debug' } });
  tenant = await createTenant(stack);
});
afterAll(() => stack?.stop());

/** Keeps signatures waiting until the function that it answers is called. */
async function paused() {
  const resume = () => operatorOf(stack).post('/admin/v1/signers/software/resume');
  await operatorOf(stack).post('/admin/v1/signers/software/pause');
  onTestFinished(async () => void (await resume()));
  return resume;
}

const hasImage = (pdf: Buffer) => /\/Width 64\b/.test(pdf.toString('latin1'));

describe('appearance, fieldName and certify', () => {
  it('reach the PDF, also from a form', async () => {
    const pdf = samplePdf({ pages: 2 });
    const appearance = {
      ...BOX,
      page: -1,
      text: 'Geprüft',
      image: `data:image/png;base64,${image}`,
    };
    const { body } = await tenant.post(
      '/v1/signatures',
      form({
        file: new File([pdf], 'a.pdf'),
        fieldName: 'Approval',
        certify: 'annotations',
        appearance: JSON.stringify(appearance),
      }),
    );
    const signed = await tenant.download(body.id);
    await expectSoundSignature(pdf, signed);
    expect(await pdfsig(signed)).toMatchObject([{ field: 'Approval' }]);
    const objects = Object.values(await qpdfObjects(signed));
    expect(objects).toContainEqual(
      expect.objectContaining({ '/Rect': [50, 700, 250.5, 800], '/P': '7 0 R' }),
    );
    expect(JSON.stringify(objects)).toMatch(/"\/DocMDP","\/TransformParams":{"\/P":3,/);
    expect(hasImage(signed)).toBe(true);
  });

  it.each([0, 2 ** 21])(
    'follow an anchor in a file of %i bytes, and leave a field',
    async (size) => {
      const pdf = samplePdf({ text: 'Seller: Buyer:', pages: 2, size });
      const at = (text: string) => ({ ...BOX, y: -20, anchor: { text, occurrence: -1 } });
      const { body: template } = await tenant.post('/v1/templates', {
        name: randomUUID(),
        certify: 'form-filling',
        appearance: { ...BOX, corner: 'bottom-right' },
        emptyFields: [{ fieldName: 'Buyer', ...at('Buyer:') }],
      });
      onTestFinished(
        async () => void (await tenant.call('DELETE', `/v1/templates/${template.id}`)),
      );
      const contentOf = async (file: Buffer, options: object) => {
        const { status, body } = await tenant.sign(file, options);
        expect(status, JSON.stringify(body)).toBe(200);
        return (await tenant.get(body.result.url)).bytes;
      };
      const once = await contentOf(pdf, { templateId: template.id });
      const twice = await contentOf(once, { fieldName: 'Buyer', emptyFields: [] });
      expect(await pdfsig(twice)).toMatchObject([{ valid: true }, { field: 'Buyer', valid: true }]);
      const { status, body } = await tenant.sign(pdf, { appearance: at('Witness:') });
      expect([status, body.code, body.details.reason]).toEqual([422, 9005, 'anchor-not-found']);
    },
  );

  it("fill a template's placeholders from the request, in any script", async () => {
    const appearance = { ...BOX, text: '{reason}\n{date}', timeZone: 'Asia/Tokyo' };
    const { body: template } = await tenant.post('/v1/templates', { name: 'Filled', appearance });
    onTestFinished(async () => void (await tenant.call('DELETE', `/v1/templates/${template.id}`)));
    const signWith = (reason: string) =>
      tenant.sign(samplePdf(), { templateId: template.id, reason });
    for (const reason of ['Approved', '承認しました']) {
      const signed = await tenant.download((await signWith(reason)).body.id);
      expect(textLines(signed)).toEqual(
        expect.arrayContaining([reason, expect.stringMatching(/^[\d: -]{19} UTC\+09:00$/)]),
      );
    }
    const { status, body } = await signWith('𓀀');
    expect([status, body.details.fields]).toEqual([
      400,
      [{ field: 'reason', message: expect.stringContaining('U+13000') }],
    ]);
  });

  it('report what only the document can refuse as a 422', async () => {
    const { status, body } = await tenant.sign(samplePdf(), { appearance: { ...BOX, page: 2 } });
    expect([status, body.code, body.details.reason]).toEqual([422, 9005, 'page-not-found']);
  });

  it.each([
    ['appearance.text', { ...BOX, text: 'Signed 𓀀' }, 'U+13000'],
    ['appearance.timeZone', { ...BOX, timeZone: 'Berlin' }, 'IANA time zone'],
    ['appearance.timeZone', { ...BOX, timeZone: '+01:00' }, 'IANA time zone'],
    ['appearance.image', { ...BOX, image: 'R0lGODlh' }, 'in the GIF format'],
    ['appearance.image', { ...BOX, image: image.slice(0, 80) }, 'cut off'],
    ['appearance.image', { ...BOX, image: '*' }, 'base64'],
    [
      'appearance.image',
      { ...BOX, image: Buffer.alloc(20 * 2 ** 20 + 1).toString('base64') },
      '20 MiB',
    ],
    ['appearance.page', { ...BOX, page: 0 }, 'page number'],
    ['appearance.width', { ...BOX, width: '1' }, 'number'],
    ['appearance', { x: 1 }, 'all of x, y'],
    ['appearance', [BOX], 'object'],
    ['appearance', { ...BOX, x: -1 }, 'only with an anchor'],
    ['appearance', { ...BOX, page: 1, anchor: { text: 'a' } }, 'no page or corner'],
    ['appearance', { anchor: { text: 'a' } }, 'all of x, y'],
    ['appearance.corner', { ...BOX, corner: 'middle' }, 'bottom-right'],
    ['appearance.anchor.text', { ...BOX, anchor: { text: ' ' } }, 'blank'],
    ['appearance.anchor.occurrence', { ...BOX, anchor: { text: 'a', occurrence: 0 } }, 'from 1'],
  ])('refuse a bad %s up front, also in a template (%#)', async (field, appearance, cause) => {
    for (const { status, body } of [
      await tenant.sign(samplePdf(), { appearance }),
      await tenant.post('/v1/templates', { name: 'Bad', appearance }),
    ]) {
      expect([status, body.details.fields]).toEqual([
        400,
        [{ field, message: expect.stringContaining(cause) }],
      ]);
    }
  });

  it.each([
    ['appearance', { appearance: { text: 'Nowhere' } }],
    ['emptyFields', { emptyFields: [{ fieldName: 'A' }] }],
    ['emptyFields', { emptyFields: [{ fieldName: 'A', ...BOX }], certify: 'no-changes' }],
    ['emptyFields.0.fieldName', { emptyFields: [{ fieldName: 'A', ...BOX }], fieldName: 'A' }],
    ['certify', { format: 'cades', certify: 'no-changes' }],
    ['documentPassword', { format: 'cades', documentPassword: PASSWORD }],
  ])('refuse a %s that cannot apply', async (field, options) => {
    expect((await tenant.sign(samplePdf(), options)).body.details.fields).toMatchObject([
      { field },
    ]);
  });

  it('come from a template, whose image a batch stores once, until it has ended', async () => {
    const appearance = { ...BOX, image };
    const template = await tenant.create('/v1/templates', { name: 'Stamp', appearance });
    expect((await tenant.get(`/v1/templates/${template.id}`)).body.appearance).toEqual(appearance);
    await tenant.create('/v1/templates', { name: 'Newer' });
    const { nextCursor } = (await tenant.get('/v1/templates?limit=1')).body;
    const listed = (await tenant.get(`/v1/templates?limit=1&after=${nextCursor}`)).body.data;
    expect(listed).toEqual([{ ...template, appearance: { ...BOX, imageOmitted: true } }]);
    expect((await tenant.call('PUT', `/v1/templates/${template.id}`, listed[0])).status).toBe(400);

    const resume = await paused();
    const documents = [1, 2, 3].map(() => ({ content: samplePdf().toString('base64') }));
    const batch = await tenant.post('/v1/signature-batches', {
      documents,
      templateId: template.id,
    });
    const [cancelled, ...kept] = batch.body.signatureIds;
    const images = await stack.sql(
      'SELECT id, reference_count FROM blobs WHERE id IN (SELECT image_blob_id FROM signatures)',
    );
    expect(images).toMatchObject([{ reference_count: 3 }]);
    await tenant.post(`/v1/signatures/${cancelled}/cancel`);
    await resume();

    for (const id of kept) {
      await tenant.ended(id);
      expect(hasImage(await tenant.download(id))).toBe(true);
    }
    expect(await stack.sql('SELECT 1 FROM blobs WHERE id = $1', [images[0].id])).toEqual([]);
  });

  it('keep the image that their template had when they were accepted', async () => {
    const { id: templateId } = await tenant.create('/v1/templates', {
      name: 'Changing',
      appearance: { ...BOX, image },
    });
    const submit = async () => {
      const document = { content: samplePdf().toString('base64') };
      return (await tenant.post('/v1/signatures', { document, templateId }, ASYNC)).body.id;
    };
    const resume = await paused();
    const earlier = await Promise.all(Array.from({ length: 8 }, submit));
    await tenant.call('PATCH', `/v1/templates/${templateId}`, {
      appearance: { ...BOX, image: noisePng(30).toString('base64') },
    });
    const later = await submit();
    await tenant.call('DELETE', `/v1/templates/${templateId}`);
    const images = await stack.sql(
      `SELECT b.id, reference_count, count(*)::int AS uses
       FROM blobs b JOIN signatures ON image_blob_id = b.id GROUP BY b.id`,
    );
    expect(images.map((it) => it.reference_count)).toEqual(images.map((it) => it.uses));
    await resume();

    const widths = [];
    for (const id of [...earlier, later]) {
      await tenant.ended(id);
      widths.push(/\/Width (64|30)\b/.exec((await tenant.download(id)).toString('latin1'))?.[1]);
    }
    expect(widths).toEqual([...earlier.map(() => '64'), '30']);
    const ids = images.map(({ id }) => id);
    expect(await stack.sql('SELECT 1 FROM blobs WHERE id = ANY ($1)', [ids])).toEqual([]);
  });

  it('must match, image and all, when a reference is repeated', async () => {
    const document = { content: samplePdf().toString('base64'), reference: randomUUID() };
    const post = (image: string) =>
      tenant.post('/v1/signatures', { document, appearance: { ...BOX, image } });
    const first = await post(image);
    const blobs = await stack.sql('SELECT count(*) FROM blobs');
    expect((await post(image.replace(/.{20}/g, '$&\n'))).body.id).toBe(first.body.id);
    expect((await post(sampleJpeg().toString('base64'))).body.code).toBe(9008);
    expect(await stack.sql('SELECT count(*) FROM blobs')).toEqual(blobs);
  });
});

describe('a large image', () => {
  const box = { x: 50, y: 50, width: 72, height: 72 };
  const imageWidthIn = async (id: string) => {
    await tenant.ended(id);
    const appended = (await tenant.download(id)).toString('latin1', samplePdf().length);
    return Number(/\/Width (\d+)/.exec(appended)?.[1]);
  };

  it('of 20 MB is scaled to the box, from JSON, a form field and a file part', async () => {
    const picture = noisePng(2240);
    const appearance = { ...box, image: picture.toString('base64') };
    const file = new File([samplePdf()], 'a.pdf');
    const asPart = { appearance: JSON.stringify(box), image: new File([picture], 'logo.png') };
    for (const { body } of [
      await tenant.sign(samplePdf(), { appearance }),
      await tenant.post('/v1/signatures', form({ file, appearance: JSON.stringify(appearance) })),
      await tenant.post('/v1/signatures', form({ file, ...asPart })),
    ]) {
      expect(await imageWidthIn(body.id)).toBe(300);
    }
  });

  it('in a template is scaled for its box and for any field, and survives a round trip', async () => {
    const create = { width: 8160, height: 6144, channels: 3, background: 'teal' } as const;
    const photo = await sharp({ create }).jpeg({ optimiseCoding: false }).toBuffer();
    const parts = { appearance: JSON.stringify(box), image: new File([photo], 'photo.jpg') };
    const saved = await tenant.create('/v1/templates', form({ name: 'Photo', ...parts }));
    expect((await sharp(Buffer.from(saved.appearance.image, 'base64')).metadata()).width).toBe(
      2000,
    );
    const path = `/v1/templates/${saved.id}`;
    expect((await tenant.call('PUT', path, saved)).body).toEqual(saved);
    await tenant.patch(path, { reason: 'Approved' });

    const sign = (options = {}) => tenant.sign(samplePdf(), { templateId: saved.id, ...options });
    expect(await imageWidthIn((await sign()).body.id)).toBe(300);
    expect(await imageWidthIn((await sign({ fieldName: 'Seal' })).body.id)).toBe(1200);
    await tenant.patch(path, { appearance: box });
    expect(await imageWidthIn((await sign()).body.id)).toBeNaN();
  });

  it('that a template holds only as a file is scaled at its first use', async () => {
    const appearance = { ...box, image };
    const { id } = await tenant.create('/v1/templates', { name: 'Old', appearance });
    const document = { content: samplePdf().toString('base64'), reference: randomUUID() };
    const first = await tenant.post('/v1/signatures', { document, appearance });
    await stack.sql('UPDATE templates SET box_picture = NULL, field_picture = NULL WHERE id = $1', [
      id,
    ]);

    expect(await imageWidthIn((await tenant.sign(samplePdf(), { templateId: id })).body.id)).toBe(
      64,
    );
    const repeated = await tenant.post('/v1/signatures', { document, templateId: id });
    expect(repeated.body.id).toBe(first.body.id);
  });
});

describe('documentPassword', () => {
  let pdf: Buffer;
  beforeAll(async () => {
    pdf = await qpdfRewrite(samplePdf(), ['--encrypt', PASSWORD, 'owner', '256', '--']);
  });

  it('opens the PDF, is never stored or logged in the clear, and is wiped', async () => {
    const resume = await paused();
    const { id } = (await tenant.sign(pdf, { documentPassword: PASSWORD }, ASYNC)).body;
    const encrypted = () =>
      stack.sql('SELECT 1 FROM signatures WHERE id = $1 AND encrypted_options IS NOT NULL', [id]);
    expect(await encrypted()).toHaveLength(1);
    const stored = await storedText(stack);
    await resume();

    await tenant.ended(id);
    await expectSoundSignature(pdf, await tenant.download(id), PASSWORD);
    expect(await encrypted()).toEqual([]);
    const everything = stored + stack.apis[0]!.logs() + stack.workers[0]!.logs();
    for (const trace of [PASSWORD, Buffer.from(PASSWORD).toString('hex')]) {
      expect(everything.includes(trace)).toBe(false);
    }
  });

  it.each([undefined, 'wrong'])('is asked for when it is %s', async (documentPassword) => {
    const { status, body } = await tenant.sign(pdf, { documentPassword });
    expect([status, body.details.reason]).toEqual([422, 'password-required']);
  });

  it('counts for an Idempotency-Key and not for a reference', async () => {
    const document = { content: pdf.toString('base64'), reference: randomUUID() };
    const post = (documentPassword: string, key: string) =>
      tenant.post('/v1/signatures', { document, documentPassword }, { 'Idempotency-Key': key });
    const first = await post(PASSWORD, 'first');
    expect((await post('owner', 'first')).body.code).toBe(9008);
    expect((await post('owner', 'second')).body).toMatchObject({ id: first.body.id });
  });

  it('reaches the service from the environment of quillgate sign, beside its flags', async () => {
    const folder = await temporaryFolder();
    onTestFinished(() => folder.remove());
    const at = (name: string) => join(folder.path, name);
    await Promise.all([writeFile(at('a.pdf'), pdf), writeFile(at('seal.png'), samplePng())]);
    const flags = ['--field-name', 'Seal', '--certify', 'annotations', '--image', at('seal.png')];
    flags.push('--empty-fields', JSON.stringify([{ fieldName: 'Buyer', ...BOX, y: 300 }]));
    const { code, output } = await runCommand(
      ['sign', at('a.pdf'), '--out', at('out'), '--appearance', JSON.stringify(BOX), ...flags],
      { QGW_URL: tenant.url, QGW_API_KEY: tenant.secret, QGW_DOCUMENT_PASSWORD: PASSWORD },
    );
    expect(code, output).toBe(0);
    const signed = await readFile(at('out/a.pdf'));
    expect(await pdfsig(signed, PASSWORD)).toMatchObject([{ field: 'Seal', valid: true }]);
    expect(JSON.stringify(await qpdfObjects(signed, PASSWORD))).toContain('u:Buyer');
    expect([hasImage(signed), signed.includes('/DocMDP')]).toEqual([true, true]);
  });

  it('has no place in a template', async () => {
    const { body } = await tenant.post('/v1/templates', { name: 'A', documentPassword: PASSWORD });
    expect(body.details.fields).toMatchObject([{ field: 'documentPassword' }]);
  });
});
