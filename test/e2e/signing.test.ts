import { createHash } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { ASYNC, createTenant, form, type Tenant } from '../support/api-client.js';
import { corpus } from '../support/corpus.js';
import { createTestIdentity } from '../support/openssl-pki.js';
import { expectSoundSignature, pdfsig, qpdfObjects } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { storedText } from '../support/stored-text.js';

const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
const TIME = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/);

let stack: Stack;
let tenant: Tenant;

beforeAll(async () => {
  stack = await startStack({ apis: 2, env: { QGW_LOG_LEVEL: 'debug' } });
  tenant = await createTenant(stack, { credential: { kind: 'sandbox' } });
});
afterAll(() => stack?.stop());

describe('signing', () => {
  it('answers the finished signature, whose file another API process serves', async () => {
    const pdf = samplePdf();
    const document = { name: 'a.pdf', content: pdf.toString('base64') };
    const { status, body } = await tenant.post('/v1/signatures', {
      document,
      metadata: { a: 'b' },
    });
    const signed = await tenant.at(stack.apis[1]!).download(body.id);

    expect(status).toBe(200);
    expect(body).toEqual({
      id: expect.stringMatching(/^sig_/),
      kind: 'signature',
      status: 'DONE',
      format: 'pades',
      level: 'B',
      priority: 'interactive',
      credentialId: tenant.credential.id,
      certificate: {
        subject: tenant.credential.subject,
        notAfter: tenant.credential.notAfter,
        sha256: expect.stringMatching(/^[0-9a-f]{64}$/),
      },
      apiKeyId: tenant.apiKeyId,
      batchId: null,
      metadata: { a: 'b' },
      document: { name: 'a.pdf', reference: null, size: pdf.length, sha256: sha256(pdf) },
      createdAt: TIME,
      startedAt: TIME,
      completedAt: TIME,
      expiresAt: new Date(Date.parse(body.createdAt) + 900_000).toISOString(),
      estimatedWaitSeconds: null,
      result: {
        url: `/v1/signatures/${body.id}/content`,
        contentType: 'application/pdf',
        size: signed.length,
        sha256: sha256(signed),
      },
      error: null,
    });
    expect((await tenant.get(`/v1/signatures/${body.id}`)).body).toEqual(body);
    await expectSoundSignature(pdf, signed);
  });

  it('takes a form, and keeps its text as text in the PDF and in headers', async () => {
    const pdf = samplePdf();
    const reason = 'Geprüft) /X (✓ \\';
    const { body } = await tenant.post(
      '/v1/signatures?include=content',
      form({
        file: new File([pdf], 'Vertrag für 東京.pdf'),
        reason,
        expiresInSeconds: '60',
        metadata: '{"constructor":"x"}',
      }),
    );
    expect(body).toMatchObject({ document: { name: 'Vertrag für 東京.pdf' } });
    expect(JSON.stringify(body.metadata)).toBe('{"constructor":"x"}');
    expect(Date.parse(body.expiresAt) - Date.parse(body.createdAt)).toBe(60_000);

    const signed = Buffer.from(body.result.content, 'base64');
    await expectSoundSignature(pdf, signed);
    expect(JSON.stringify(await qpdfObjects(signed))).toContain(JSON.stringify(`u:${reason}`));
    const { headers } = await tenant.get(body.result.url);
    expect(headers.get('content-disposition')).toContain(encodeURIComponent('für 東京.pdf'));
  });

  it('answers the file itself to Accept: application/pdf', async () => {
    const pdf = samplePdf({ size: 5_000_000 });
    const Accept = 'application/pdf, application/json;q=0.5';
    const { bytes, headers } = await tenant.sign(pdf, {}, { Accept });
    await expectSoundSignature(pdf, bytes);

    const head = await tenant.call('HEAD', `${headers.get('location')}/content`);
    expect(head.headers.get('content-length')).toBe(String(bytes.length));
  });

  it('serves no whole file whose stored content was changed', async () => {
    const { body } = await tenant.sign(samplePdf({ size: 2_000_000 }));
    const changed = await stack.sql(
      `UPDATE content_segments SET ciphertext = set_byte(ciphertext, 9, get_byte(ciphertext, 9) # 1)
       WHERE blob_id = (SELECT document_blob_id FROM signatures WHERE id = $1) AND number = 1
       RETURNING number`,
      [body.id],
    );
    expect(changed).toHaveLength(1);
    await expect(tenant.download(body.id)).rejects.toThrow();
  });

  it('signs a signed file again, and both signatures are valid', async () => {
    const once = await tenant.download((await tenant.sign()).body.id);
    const other = await createTenant(stack);
    const twice = await other.download((await other.at(stack.apis[1]!).sign(once)).body.id);

    await expectSoundSignature(once, twice);
    expect((await pdfsig(twice)).map(({ valid }) => valid)).toEqual([true, true]);
  });

  it.each([
    ['wrapped', (text: string) => text.replace(/.{76}/g, '$&\r\n') + '\n'],
    ['a data: URL', (text: string) => `data:application/pdf;base64,${text}`],
    ['URL-safe', (text: string) => Buffer.from(text, 'base64').toString('base64url')],
  ])('reads base64 that is %s', async (_, write) => {
    const pdf = samplePdf({ size: 3000 });
    const document = { content: write(pdf.toString('base64')), name: null };
    const { body } = await tenant.post('/v1/signatures', { document, reason: null });
    expect(body).toMatchObject({ status: 'DONE', document: { sha256: sha256(pdf), name: null } });
  });

  it('reports a document that is no PDF as an ended signature', async () => {
    const { status, body, headers } = await tenant.sign(Buffer.from('Dear reader'));
    expect([status, body.code, body.details.reason]).toEqual([422, 9005, 'not-a-pdf']);
    expect(headers.get('qgw-should-retry')).toBe('false');

    const path = `/v1/signatures/${body.details.signatureId}`;
    expect((await tenant.get(path)).body).toMatchObject({ status: 'ERROR', error: { code: 9005 } });
    expect((await tenant.get(`${path}/content`)).body.code).toBe(9013);
  });

  it('answers 202 at once to Prefer: respond-async, and signs all the same', async () => {
    const { status, body, headers } = await tenant.sign(samplePdf(), {}, ASYNC);
    expect([status, body.status, body.result]).toEqual([202, 'WAIT_SIGN', null]);
    expect(Object.fromEntries(headers)).toMatchObject({
      'preference-applied': 'respond-async',
      'retry-after': '2',
      location: `/v1/signatures/${body.id}`,
    });
    expect((await tenant.ended(body.id)).status).toBe('DONE');
  });

  it.each(corpus)('gives $file its outcome: $sign', async ({ read, sign, password }) => {
    const options = { documentPassword: password };
    const { status, body, bytes } = await tenant.sign(read(), options, {
      Accept: 'application/pdf',
    });
    if (sign === 'sign' || (sign === 'either' && status === 200)) {
      expect(status, body?.message).toBe(200);
      await expectSoundSignature(read(), bytes, password);
    } else {
      const reason = sign === 'either' ? expect.any(String) : sign.slice('refuse:'.length);
      expect([status, body?.code, body?.details.reason]).toEqual([422, 9005, reason]);
    }
  });
});

describe('tenancy', () => {
  it("treats another organization's ids as unknown", async () => {
    const { id } = (await tenant.sign()).body;
    const other = await createTenant(stack);
    const answers = await Promise.all([
      other.get(`/v1/signatures/${id}`),
      other.get(`/v1/signatures/${id}/content`),
      other.get(`/v1/credentials/${tenant.credential.id}`),
      other.sign(samplePdf(), { credentialId: tenant.credential.id }),
    ]);
    expect(answers.map(({ status, body }) => [status, body.code])).toEqual(
      Array(4).fill([404, 9004]),
    );
    expect((await other.get('/v1/signatures')).body).toEqual({ data: [], nextCursor: null });
  });

  it('stores and logs no document, key or secret in the clear', async () => {
    const identity = await createTestIdentity();
    const { privateKeyPem: privateKey, chainPem: certificates } = identity;
    const owner = await createTenant(stack, {
      credential: { kind: 'pem', privateKey, certificates },
    });
    const pdf = Buffer.concat([samplePdf(), Buffer.from('% A confidential sentence\n')]);
    expect((await owner.sign(pdf, { reason: 'A private reason' })).status).toBe(200);

    const logs = [...stack.apis, ...stack.workers].map((each) => each.logs());
    const everything = [await storedText(stack), ...logs].join('\n');
    expect(everything).toContain(owner.credential.id);
    const secrets = [
      'A confidential sentence',
      'A private reason',
      owner.secret!,
      stack.adminToken,
    ];
    for (const secret of [...secrets, privateKey.split('\n')[3]!]) {
      expect(everything.includes(secret), secret).toBe(false);
      expect(everything.includes(Buffer.from(secret).toString('hex')), secret).toBe(false);
    }
  });
});

describe('lists', () => {
  it('pages newest first, and filters', async () => {
    const own = await createTenant(stack);
    const made = [];
    for (let i = 0; i < 4; i++) made.unshift((await own.sign()).body);
    const failed = (await own.sign(Buffer.from('text'))).body.details.signatureId;
    const ids = async (query: string) =>
      (await own.get(`/v1/signatures?${query}`)).body.data.map(({ id }: any) => id);

    const first = (await own.get('/v1/signatures?limit=3&status=DONE')).body;
    const rest = (await own.get(`/v1/signatures?limit=3&after=${first.nextCursor}`)).body;
    expect([...first.data, ...rest.data]).toEqual(made);
    expect(rest.nextCursor).toBeNull();
    expect(await ids('status=ERROR')).toEqual([failed]);
    expect(await ids(`createdAfter=${made[0].createdAt}`)).toEqual([failed]);
    expect(await ids(`createdBefore=${made[2].createdAt}`)).toEqual([made[3].id]);
    expect(await ids(`apiKeyId=${tenant.apiKeyId}`)).toEqual([]);
  });
});

describe('credentials', () => {
  it.each(['rsa', 'ec'] as const)('signs with an imported %s key', async (keyType) => {
    const identity = await createTestIdentity({ keyType, commonName: `Seal ${keyType}` });
    const own = await createTenant(stack);
    const file = new File([await identity.pkcs12('pässword')], 'seal.p12');
    const credential = await own.create(
      '/v1/credentials',
      form({ kind: 'pkcs12', password: 'pässword', file }),
    );
    expect(credential).toEqual({
      id: expect.stringMatching(/^cred_/),
      kind: 'pkcs12',
      csr: null,
      trustService: null,
      qualification: null,
      status: 'active',
      revokedAt: null,
      signer: 'software',
      subject: expect.stringMatching(`^CN=Seal ${keyType}`),
      keyType,
      notAfter: TIME,
      createdAt: TIME,
      requiresOtp: false,
      certificates: Array(3).fill(expect.stringContaining('BEGIN CERTIFICATE')),
    });

    // The first real credential has replaced the sandbox as the default, and a later one does not.
    const { privateKeyPem: privateKey, chainPem: certificates } = identity;
    await own.create('/v1/credentials', { kind: 'pem', privateKey, certificates });
    const { body } = await own.sign();
    expect(body.credentialId).toBe(credential.id);
    expect(await pdfsig(await own.download(body.id))).toMatchObject([
      { valid: true, signer: `Seal ${keyType}` },
    ]);
  });

  it('names why it refuses a credential', async () => {
    const [good, other, old] = await Promise.all(
      [{}, {}, { expired: true }].map((more) => createTestIdentity({ keyType: 'ec', ...more })),
    );
    const content = (await good!.pkcs12('right')).toString('base64');
    const refusals = {
      'wrong-password': { kind: 'pkcs12', content, password: 'wrong' },
      'key-mismatch': {
        kind: 'pem',
        privateKey: other!.privateKeyPem,
        certificates: good!.chainPem,
      },
      expired: { kind: 'pem', privateKey: old!.privateKeyPem, certificates: old!.chainPem },
    };
    for (const [reason, credential] of Object.entries(refusals)) {
      const { status, body } = await tenant.post('/v1/credentials', credential);
      expect([status, body.code, body.details.reason]).toEqual([422, 9006, reason]);
    }
  });

  it('refuses to sign without a credential, or with one that has since expired', async () => {
    const without = await createTenant(stack, { credential: null });
    expect((await without.sign()).body.details.fields[0].field).toBe('credentialId');

    const own = await createTenant(stack);
    await stack.sql(`UPDATE credentials SET not_after = now() WHERE id = $1`, [own.credential.id]);
    expect((await own.sign()).body).toMatchObject({ code: 9006, details: { reason: 'expired' } });
  });
});
