import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { banner } from '../../apps/cli/src/dev/banner.js';
import { signingLines } from '../../apps/dashboard/src/pages/try-it/curl-line.js';
import { ASYNC, createTenant, newHash, operatorOf, type Tenant } from '../support/api-client.js';
import { RevocationStandIn } from '../support/openssl-revocation.js';
import { TIMESTAMPING, TimestampStandIn } from '../support/openssl-tsa.js';
import { pdfsig } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const ROOT = resolve(import.meta.dirname, '../..');
const PATIENCE = { timeout: 20_000 };
const PAGES = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).filter(
  (name) => name.endsWith('.md'),
);

const blocks = ['README.md', ...PAGES.map((name) => `docs/${name}`)].flatMap((page) =>
  [...readFileSync(join(ROOT, page), 'utf8').matchAll(/^ *```(?:sh|shell)\n(.*?)^ *```$/gms)].map(
    ([, code]) => ({ page, code: code!.replace(/^(KEY|URL)=.*\n/gm, '') }),
  ),
);

const recipes: { name: string; script: (tenant: Tenant) => string }[] = [
  ...blocks
    .filter(({ code }) => /file=@.*\/v1\/signatures\b/s.test(code))
    .map(({ page, code }) => ({ name: page, script: () => code })),
  {
    name: 'quillgate dev',
    script: ({ url, secret }) => /curl .*/.exec(banner(url, secret!, '', ''))![0],
  },
  {
    name: 'the dashboard',
    script: ({ url }) =>
      signingLines(`${url}/v1/signatures`, 'document.pdf', { reference: 'a' }, 'signed.pdf'),
  },
];

let pki: RevocationStandIn;
let authority: TimestampStandIn;
let stack: Stack;
let folder: Awaited<ReturnType<typeof temporaryFolder>>;

beforeAll(async () => {
  folder = await temporaryFolder();
  pki = await RevocationStandIn.start();
  authority = await TimestampStandIn.start(await pki.issue({ extensions: TIMESTAMPING }));
  stack = await startStack({
    env: { QGW_TSA_URL: authority.url, QGW_OUTBOUND_ALLOW: '127.0.0.1/32' },
  });
});
afterAll(async () => {
  await stack?.stop();
  await Promise.all([pki?.stop(), authority?.stop(), folder?.remove()]);
});

/** A new organization's terminal, in a folder with the document under each name that is used. */
async function terminal(document = samplePdf()) {
  const tenant = await createTenant(stack);
  const cwd = mkdtempSync(join(folder.path, 'recipe-'));
  for (const name of ['document.pdf', 'contract.pdf']) writeFileSync(join(cwd, name), document);
  const env = { PATH: process.env.PATH, KEY: tenant.secret, URL: tenant.url, QGW_URL: tenant.url };
  const run = (script: string) =>
    new Promise<{ failed: boolean; output: string }>((done) =>
      execFile('/bin/sh', ['-c', script], { cwd, env }, (error, stdout, stderr) =>
        done({ failed: error !== null, output: stdout + stderr }),
      ),
    );
  const signatures = async () => (await tenant.get('/v1/signatures')).body.data;
  return { tenant, cwd, run, signatures, document, signed: join(cwd, 'signed.pdf') };
}

async function pause() {
  const resume = async () =>
    void (await operatorOf(stack).post('/admin/v1/signers/software/resume'));
  await operatorOf(stack).post('/admin/v1/signers/software/pause');
  onTestFinished(resume);
  return resume;
}

/** The recipe has had its 202, and has opened its first poll: the shell empties the file for it. */
async function untilPolling({ cwd, signatures }: Awaited<ReturnType<typeof terminal>>) {
  await expect.poll(signatures, PATIENCE).toMatchObject([{ status: 'WAIT_SIGN' }]);
  await expect.poll(() => readFileSync(join(cwd, 'answer.json'), 'utf8'), PATIENCE).toBe('');
}

it('finds the signing recipes in the docs', () => {
  expect(recipes.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['README.md', 'docs/integrator/pdfs.md']),
  );
});

describe.each(recipes)('the recipe of $name', ({ script }) => {
  it('saves the signed file, and signs nothing more when it is run again', async () => {
    const { tenant, run, signatures, document, signed } = await terminal();
    expect(await run(script(tenant))).toEqual({ failed: false, output: '' });
    const first = readFileSync(signed);
    expect(first.subarray(0, document.length)).toEqual(document);
    expect(await pdfsig(first)).toMatchObject([{ valid: true }]);
    expect(await run(script(tenant))).toEqual({ failed: false, output: '' });
    expect(readFileSync(signed)).toEqual(first);
    expect(await signatures()).toHaveLength(1);
  });

  it('waits for a slow signature', async () => {
    const shell = await terminal();
    const resume = await pause();
    const running = shell.run(script(shell.tenant));
    await untilPolling(shell);
    expect(existsSync(shell.signed)).toBe(false);
    await resume();
    expect(await running).toEqual({ failed: false, output: '' });
    const [only, ...others] = await shell.signatures();
    expect(others).toEqual([]);
    expect(readFileSync(shell.signed)).toEqual(await shell.tenant.download(only.id));
  });

  it('saves nothing and says why, when the request is refused or the signature fails later', async () => {
    const refused = await terminal(Buffer.from('Not a PDF'));
    expect(await refused.run(script(refused.tenant))).toEqual({
      failed: true,
      output: expect.stringMatching(/^\{.*not-a-pdf.*\}$/),
    });

    const slow = await terminal();
    await pause();
    const running = slow.run(script(slow.tenant));
    await untilPolling(slow);
    await slow.tenant.post(`/v1/signatures/${(await slow.signatures())[0].id}/cancel`);
    expect(await running).toEqual({ failed: true, output: expect.stringContaining('CANCELLED') });
    expect([refused.signed, slow.signed].filter(existsSync)).toEqual([]);
  });
});

it('holds a GET with Prefer: wait until the signature ends, or the time is up', async () => {
  const tenant = await createTenant(stack);
  const resume = await pause();
  const path = `/v1/signatures/${(await tenant.sign(samplePdf(), {}, ASYNC)).body.id}`;
  const patient = tenant.get(path, { Prefer: 'wait=600' });
  const { status, headers, body } = await tenant.get(path, { Prefer: 'wait=1' });
  expect([status, body.status, headers.get('retry-after')]).toEqual([200, 'WAIT_SIGN', '2']);
  await resume();
  expect((await patient).body.status).toBe('DONE');
});

it('trusts one more root by the recipe in the docs, and keeps the others', async () => {
  const { tenant, cwd, run } = await terminal();
  const [earlier, added] = tenant.credential.certificates;
  await tenant.patch('/v1/settings', { trustedRoots: [earlier] });
  const { code } = blocks.find(({ code }) => code.includes('roots.pem'))!;
  writeFileSync(join(cwd, 'roots.pem'), 'Not a certificate');
  expect(await run(code)).toEqual({
    failed: true,
    output: expect.stringContaining('must be certificates: PEM text'),
  });
  writeFileSync(join(cwd, 'roots.pem'), added);
  expect((await run(code)).failed).toBe(false);
  expect((await tenant.get('/v1/settings')).body.trustedRoots).toEqual([earlier, added]);
});

it("reads every page of a list with the runbook's function", async () => {
  const { tenant, run } = await terminal();
  await pause();
  const ids: string[] = [];
  while (ids.length <= 200) {
    const documents = Array.from({ length: 50 }, () => ({ hash: newHash() }));
    ids.push(...(await tenant.post('/v1/signature-batches', { documents })).body.signatureIds);
  }
  const { code } = blocks.find(({ code }) => code.startsWith('all()'))!;
  const { output } = await run(
    `${code} all "/v1/signatures?apiKeyId=${tenant.apiKeyId}" | jq -r .id`,
  );
  expect(output.trim().split('\n').sort()).toEqual(ids.sort());
  expect((await run(`${code} all /v1/nothing`)).failed).toBe(true);
});
