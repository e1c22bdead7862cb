import { EventEmitter, once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Threads } from '../../libs/3-infrastructure/threads/src/threads.js';
import type { FetchParts, LoadParts } from '../../libs/3-infrastructure/threads/src/part-line.js';
import { ASYNC, createTenant, form, operatorOf, type Tenant } from '../support/api-client.js';
import { pdfsig } from '../support/pdf-validators.js';
import { onePagePdf, samplePdf, scannedPdf, scatteredFormPdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';

const MIB = 2 ** 20;
const SLOW = onePagePdf({ catalog: `/Junk [${'<</A 1>>'.repeat(300_000)}]` });

describe('a thread', () => {
  const spin = (): never => {
    for (;;);
  };
  const hoard = (): never => {
    for (const kept = []; ;) kept.push({ at: kept.length });
  };
  const firstByte = (file: Buffer) => ({ bytes: [Buffer.of(file.readUInt8())] });
  const twoParts = (fetch: FetchParts) => [...fetch([1]), ...fetch([2])];
  const spinAfterPart = (fetch: FetchParts): never => {
    for (fetch([1]); ;);
  };
  const taskOf = <Output>(run: (file: any) => Output) => {
    const source = `export const ${run.name} = ${run.toString()}`;
    return { module: `data:text/javascript,${encodeURIComponent(source)}`, run };
  };

  function startThreads(limits: { threads?: number; deadlineMs?: number; idleMs?: number } = {}) {
    // The built one, since a thread loads JavaScript.
    const entry = new URL('../../dist/apps/cli/src/thread-entry.js', import.meta.url);
    const threads = new Threads({ threads: 1, deadlineMs: 30_000, heapMib: 32, ...limits }, entry);
    onTestFinished(() => threads.onApplicationShutdown());
    return (
      organization: string,
      task: (file: any) => unknown,
      file: Buffer | LoadParts = Buffer.alloc(1, 7),
    ) => threads.inTurn(organization, (run) => run(taskOf(task), file, undefined));
  }

  it('is ended at its deadline, and another takes its place', async () => {
    const run = startThreads({ deadlineMs: 2000 });
    await expect(run('a', spin)).rejects.toMatchObject({ details: { reason: 'too-complex' } });
    expect(await run('a', firstByte)).toEqual({ bytes: [Buffer.of(7)] });
  });

  it('counts only its own work towards the deadline, not the wait for parts', async () => {
    const run = startThreads({ deadlineMs: 2000 });
    const load: LoadParts = (numbers) => sleep(1100, [Buffer.from(numbers)]);
    expect(await run('a', twoParts, load)).toEqual([Buffer.of(1), Buffer.of(2)]);
    await expect(run('a', spinAfterPart, () => Promise.resolve([]))).rejects.toThrow('2 seconds');
  });

  it('fails with the very error that kept a part from loading', async () => {
    const outage = new RangeError();
    await expect(startThreads()('a', twoParts, () => Promise.reject(outage))).rejects.toBe(outage);
  });

  it('ends once it has been idle, and takes what it held with it', async () => {
    const count = () => ((globalThis as any).calls = ((globalThis as any).calls ?? 0) + 1);
    const run = startThreads({ idleMs: 50 });
    expect(await Promise.all([run('a', count), run('a', count)])).toEqual([1, 2]);
    await expect.poll(() => run('a', count), { interval: 200, timeout: 10_000 }).toBe(1);
  });

  it('is ended at its heap cap, and another takes its place', async () => {
    const run = startThreads();
    const [greedy, next] = [run('a', hoard), run('b', firstByte)];
    await expect(greedy).rejects.toThrow('32 MiB of memory');
    expect(await next).toEqual({ bytes: [Buffer.of(7)] });
  });

  it('is found for a short task while others spin or wait for a store in every one', async () => {
    const run = startThreads({ threads: 3 });
    const store = new EventEmitter();
    const answers = once(store, 'answer');
    const load: LoadParts = (numbers) => answers.then(() => [Buffer.from(numbers)]);
    let hasSpinEnded = false;
    void run('a', spin).catch(() => (hasSpinEnded = true));
    const waiting = [...'bcd'].map((organization) => run(organization, twoParts, load));
    expect(await run('quiet', firstByte)).toEqual({ bytes: [Buffer.of(7)] });
    expect(hasSpinEnded).toBe(false);
    store.emit('answer');
    expect(await Promise.all(waiting)).toEqual(Array(3).fill([Buffer.of(1), Buffer.of(2)]));
  });

  it('serves organizations in turn, and takes a file without a copy', async () => {
    const run = startThreads();
    const files = [...'aaabb'].map((organization) => Buffer.alloc(MIB, organization));
    let order = '';
    await Promise.all(
      [...'aaabb'].map((each, at) => run(each, firstByte, files[at]).then(() => (order += each))),
    );
    expect(order).toBe('ababa');
    expect(files.map(({ length }) => length)).toEqual([0, 0, 0, 0, 0]);
  });
});

describe('beside heavy documents', () => {
  let stack: Stack;
  let heavy: Tenant;
  let neighbour: Tenant;

  beforeAll(async () => {
    stack = await startStack({ env: { QGW_SIGNERS: '[{"name":"software","capacity":8}]' } });
    [heavy, neighbour] = await Promise.all([createTenant(stack), createTenant(stack)]);
    for (let count = 0; count < 10; count++) await neighbour.sign();
  });
  afterAll(() => stack?.stop());

  const statusBytes = (name: string) => {
    const status = readFileSync(`/proc/${stack.workers[0]!.pid}/status`, 'utf8');
    return Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)![1]) * 1024;
  };

  /** How far the worker's memory rose, and how many small signatures began and ended meanwhile. */
  async function signBesideSmallOnes(pdf: Buffer) {
    const upload = await heavy.create('/v1/documents', form({ file: new File([pdf], 'a.pdf') }));
    writeFileSync(`/proc/${stack.workers[0]!.pid}/clear_refs`, '5');
    const before = statusBytes('VmRSS');
    const { id } = (await heavy.post('/v1/signatures', { document: { id: upload.id } }, ASYNC))
      .body;
    let beside = -1;
    do {
      expect((await neighbour.sign()).status).toBe(200);
      beside++;
    } while ((await heavy.get(`/v1/signatures/${id}`)).body.status === 'WAIT_SIGN');
    const added = statusBytes('VmHWM') - before;

    const signed = await heavy.download(id);
    expect(signed.subarray(0, pdf.length).equals(pdf)).toBe(true);
    expect(await pdfsig(signed)).toMatchObject([{ valid: true, coversWholeFile: true }]);
    return { added, beside };
  }

  describe.runIf(process.platform === 'linux')('small ones go on, and memory is bounded', () => {
    it('for 10,000 pages, by four times the size and the cost of the first thread', async () => {
      const pdf = samplePdf({ pages: 10_000 });
      const { added, beside } = await signBesideSmallOnes(pdf);
      expect(added).toBeLessThan(4 * pdf.length + 80 * MIB);
      expect(beside).toBeGreaterThan(0);
    });

    it('for a 60 MiB scan, by less than its size', async () => {
      const pdf = samplePdf({ size: 60 * MIB });
      const { added, beside } = await signBesideSmallOnes(pdf);
      expect(added).toBeLessThan(pdf.length);
      expect(beside).toBeGreaterThan(2);
    });

    it('for eight 60 MiB scans of eight organizations, half of them visible, by 150 MiB', async () => {
      const pdf = scannedPdf(300, 60 * MIB);
      const uploads = [];
      for (let count = 0; count < 8; count++) {
        const tenant = await createTenant(stack);
        const { id } = await tenant.create('/v1/documents', form({ file: new File([pdf], 'a') }));
        uploads.push({ tenant, id });
      }
      writeFileSync(`/proc/${stack.workers[0]!.pid}/clear_refs`, '5');
      const before = statusBytes('VmRSS');
      const signed = await Promise.all(
        uploads.map(async ({ tenant, id }, index) => {
          const appearance = index % 2 ? { x: 0, y: 0, width: 200, height: 50 } : undefined;
          const request = { document: { id }, appearance };
          const { body } = await tenant.post('/v1/signatures', request, ASYNC);
          const status = async () => (await tenant.get(`/v1/signatures/${body.id}`)).body.status;
          await expect.poll(status, { timeout: 90_000, interval: 250 }).toBe('DONE');
          return () => tenant.download(body.id);
        }),
      );
      expect(statusBytes('VmHWM') - before).toBeLessThan(150 * MIB);
      expect(await pdfsig(await signed[1]!())).toMatchObject([
        { valid: true, coversWholeFile: true },
      ]);
    }, 180_000);
  });

  it('signs a form whose fields are too scattered to be read in chunks', async () => {
    const { status, body } = await heavy.sign(scatteredFormPdf(3000, 12 * MIB));
    expect(status, body.message).toBe(200);
    const verdicts = await pdfsig(await heavy.download(body.id));
    expect(verdicts).toMatchObject([{ valid: true, coversWholeFile: true }]);
  });

  it('one-time codes that queue for a thread keep to their share of the slots', async () => {
    const tenant = await createTenant(stack, {
      credential: { kind: 'sandbox', keyType: 'ec', otp: true },
    });
    const upload = await tenant.create('/v1/documents', form({ file: new File([SLOW], 'a.pdf') }));
    const code = async () => ({
      certificateOtp: (await tenant.post(`/v1/credentials/${tenant.credential.id}/otp`)).body.otp,
    });
    const [spare, ...codes] = await Promise.all(Array.from({ length: 8 }, code));
    await stack.sql(
      `CREATE TABLE costly (slots bigint);
       CREATE FUNCTION note_costly() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
         INSERT INTO costly SELECT count(costly_for) FROM slots; RETURN NULL; END $$;
       CREATE TRIGGER note_costly AFTER UPDATE ON slots EXECUTE FUNCTION note_costly()`,
    );
    onTestFinished(async () => void (await stack.sql('DROP TRIGGER note_costly ON slots')));
    const answers = Promise.all(
      codes.map((each) => tenant.post('/v1/signatures', { document: { id: upload.id }, ...each })),
    );
    const worker = stack.workers[0]!;
    const freezesWithTwoStalled = async () => {
      worker.freeze();
      if ((await stack.sql('SELECT FROM slots WHERE costly_for IS NOT NULL')).length >= 2)
        return true;
      worker.thaw();
      return false;
    };
    await expect.poll(freezesWithTwoStalled, { timeout: 20_000 }).toBe(true);

    const refused = await tenant.signHash(spare).finally(() => worker.thaw());
    expect(refused.body.details.reason).toBe('signer-busy');
    const outcomes = (await answers).map(({ status, body }) => body.details?.reason ?? status);
    expect(new Set(outcomes)).toEqual(new Set([200, 'signer-busy']));
    expect(await stack.sql('SELECT max(slots)::integer AS most FROM costly')).toEqual([
      { most: 2 },
    ]);
    // A code that was refused has not been used.
    for (const each of [spare, codes[outcomes.indexOf('signer-busy')]]) {
      expect((await tenant.signHash(each)).status).toBe(200);
    }
  });

  it('batches of visible signatures from four organizations start in half of the slots', async () => {
    const tenants = await Promise.all([1, 2, 3, 4].map(() => createTenant(stack)));
    const documents = Array(3).fill({ content: samplePdf().toString('base64') });
    const appearance = { page: 1, x: 10, y: 10, width: 100, height: 40, text: '署名' };
    const operator = operatorOf(stack);
    await operator.post('/admin/v1/signers/software/pause');
    const ids = [];
    for (const tenant of tenants) {
      const { body } = await tenant.post('/v1/signature-batches', { documents, appearance });
      ids.push(body.signatureIds as string[]);
    }
    // Every grant is watched, so that a slot held for only a moment counts too.
    await stack.sql(
      `CREATE TABLE held (slots bigint);
       CREATE FUNCTION note_held() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
         INSERT INTO held SELECT count(*) FROM slots WHERE state <> 'free'; RETURN NULL; END $$;
       CREATE TRIGGER note_held AFTER UPDATE ON slots EXECUTE FUNCTION note_held()`,
    );
    onTestFinished(async () => void (await stack.sql('DROP TRIGGER note_held ON slots')));
    await operator.post('/admin/v1/signers/software/resume');

    for (const [at, tenant] of tenants.entries()) {
      for (const id of ids[at]!) expect((await tenant.ended(id)).status).toBe('DONE');
    }
    expect(await stack.sql('SELECT max(slots)::integer AS most FROM held')).toEqual([{ most: 4 }]);
  });

  it('a neighbour finds free slots while a batch of them queues for its thread', async () => {
    const upload = await heavy.create('/v1/documents', form({ file: new File([SLOW], 'a.pdf') }));
    const documents = Array(50).fill({ id: upload.id });
    const path = '/v1/signature-batches';
    const { body } = await heavy.post(path, { documents });
    const batch = async () => (await heavy.get(`${path}/${body.id}`)).body;
    const slotsInUse = async () =>
      (await operatorOf(stack).get('/admin/v1/signers')).body.data[0].slotsInUse;

    await expect.poll(batch, { timeout: 30_000 }).not.toMatchObject({ done: 0 });
    await expect.poll(slotsInUse, { timeout: 10_000 }).toBeLessThanOrEqual(2);
    const before = (await batch()).done;
    for (let count = 0; count < 20; count++) expect((await neighbour.sign()).status).toBe(200);
    // With every slot taken, or the event loop, each small one would wait for a heavy one.
    expect((await batch()).done - before).toBeLessThan(15);
    expect(await batch()).toMatchObject({ status: 'WAIT_SIGN', failed: 0 });

    await heavy.post(`${path}/${body.id}/cancel`);
    await expect.poll(batch, { timeout: 30_000 }).toMatchObject({ status: 'DONE' });
  });
});
