import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { createTenant } from '../support/api-client.js';
import { Command } from '../support/command.js';
import { pdfsigEach } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { startStack } from '../support/stack.js';
import { steeredServer } from '../support/steered-server.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const FILES = 2000;

// It takes over a minute however fast the machine is: 2,000 downloads fill a minute's reads.
it('signs 2,000 files once each, through a killed worker, Ctrl-C and kill -9', async ({
  annotate,
}) => {
  const [stack, folder] = await Promise.all([startStack(), temporaryFolder()]);
  onTestFinished(async () => {
    await stack.stop();
    await folder.remove();
  });
  const tenant = await createTenant(stack, { tier: 'team' });
  const { url, seen } = await steeredServer(tenant.url);
  const [input, out] = [join(folder.path, 'in'), join(folder.path, 'out')];
  for (const path of [input, out]) mkdirSync(path);
  for (let index = 0; index < FILES; index++)
    writeFileSync(join(input, `${index}.pdf`), samplePdf());

  const outputs = () => readdirSync(out).filter((name) => name.endsWith('.pdf'));
  const start = () =>
    new Command(['sign', input, '--out', out], { QGW_URL: url, QGW_API_KEY: tenant.secret });
  const began = performance.now();

  const first = start();
  await first.until(() => outputs().length >= 100);
  // Frozen first, so that it surely dies with signatures in hand.
  const worker = stack.workers[0]!;
  const held = `SELECT FROM slots WHERE state = 'claimed'`;
  await first.until(async () => {
    worker.freeze();
    await sleep(50);
    const holds = (await stack.sql(held)).length > 0;
    if (!holds) worker.thaw();
    return holds;
  });
  await worker.kill();
  await worker.start();
  await first.until(() => outputs().length >= 600);
  expect(await first.end('SIGINT')).toBe(130);
  expect(first.output).toContain(`${outputs().length} signed, 0 failed`);

  const second = start();
  await second.until(() => outputs().length >= 1220);
  await second.end('SIGKILL');
  expect(outputs().length).toBeLessThan(FILES);

  // Poppler judges the outputs while the last run waits for its rate limit.
  const last = start();
  const ended = last.exited.then((code) => ({ code, ms: performance.now() - began }));
  const judged = new Map<string, Buffer>();
  async function judge(names: string[]) {
    for (const name of names) {
      const output = readFileSync(join(out, name));
      expect(output.indexOf(readFileSync(join(input, name))), name).toBe(0);
      judged.set(name, output);
    }
    const verdicts = await pdfsigEach(out, names);
    names.forEach((name, index) =>
      expect(verdicts[index], name).toMatchObject([{ valid: true, coversWholeFile: true }]),
    );
  }
  async function judgeNew() {
    const names = outputs().filter((each) => !judged.has(each));
    await Promise.all([0, 1].map((half) => judge(names.filter((_, index) => index % 2 === half))));
  }
  while (last.running) await judgeNew().then(() => sleep(500));
  await judgeNew();

  const { code, ms } = await ended;
  expect(code, last.output).toBe(0);
  expect(judged.size).toBe(FILES);
  for (const [name, output] of judged)
    expect(output.equals(readFileSync(join(out, name)))).toBe(true);
  expect(readdirSync(out)).toHaveLength(FILES + 1);
  expect(await stack.sql('SELECT FROM signatures')).toHaveLength(FILES);
  const reader = await tenant.withNewKey();
  expect((await reader.get('/v1/usage')).body.signatures).toBe(FILES);

  const reads = seen.filter(({ method }) => method === 'GET').length;
  const refused = seen.filter(({ status }) => status === 429).length;
  await annotate(`${Math.round(ms / 1000)} s, ${reads} reads, ${refused} refused`);
  expect(reads).toBeLessThan(FILES * 1.15);
}, 300_000);
