import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { ASYNC, createTenant, form, operatorOf, type Tenant } from '../support/api-client.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { storedText } from '../support/stored-text.js';

const PATIENCE = { timeout: 20_000 };

let stack: Stack;
beforeAll(async () => {
  stack = await startStack({ workers: 2 });
});
afterAll(() => stack?.stop());

/** A signature, an upload and a verification, all marked with the word. Answers their paths. */
async function oneOfEach(tenant: Tenant, word: string) {
  const { id } = await tenant.create(
    '/v1/documents',
    form({ file: new File([samplePdf()], word) }),
  );
  const document = { id };
  const signature = await tenant.post('/v1/signatures', { document, metadata: { word } });
  await tenant.ended(signature.body.id);
  const verification = await tenant.post('/v1/verifications', { document });
  return [
    `/v1/signatures/${signature.body.id}/content`,
    `/v1/documents/${id}/content`,
    `/v1/verifications/${verification.body.id}`,
  ];
}

const statusesOf = (tenant: Tenant, paths: string[]) =>
  Promise.all(paths.map(async (path) => (await tenant.get(path)).status));

function age({ workspaceId }: Tenant, days: number) {
  return stack.sql(
    `WITH d AS (
       UPDATE documents SET created_at = created_at - $2::interval WHERE workspace_id = $1
     ), v AS (
       UPDATE verifications SET created_at = created_at - $2::interval WHERE workspace_id = $1
     )
     UPDATE signatures
     SET created_at = created_at - $2::interval, completed_at = completed_at - $2::interval
     WHERE workspace_id = $1`,
    [workspaceId, `${days} days`],
  );
}

/** So many ended signatures, 40 days old, that share the document of one that is new. */
async function oldCopies(tenant: Tenant, count: number) {
  const { id } = await tenant.ended((await tenant.sign()).body.id);
  await stack.sql(
    `WITH shared AS (
       UPDATE blobs SET reference_count = reference_count + $2
       WHERE id = (SELECT document_blob_id FROM signatures WHERE id = $1)
     )
     INSERT INTO signatures
     SELECT copy.* FROM signatures s, generate_series(1, $2) n, jsonb_populate_record(s,
       jsonb_build_object('id', s.id || n, 'result_blob_id', NULL,
         'completed_at', now() - interval '40 days')) copy
     WHERE s.id = $1`,
    [id, count],
  );
  return id as string;
}

/** Brings the day on which a shorter retention takes effect so much nearer. */
function passDays({ workspaceId }: Tenant, days: number) {
  return stack.sql(
    `UPDATE workspaces SET retention_effective_at = retention_effective_at - $2::interval
     WHERE id = $1`,
    [workspaceId, `${days * 24} hours`],
  );
}

/** Sets it, and answers in how many days it takes effect. */
async function retain(tenant: Tenant, retentionDays: number) {
  const { body } = await tenant.patch('/v1/settings', { retentionDays });
  expect(body).toEqual({ ...(await tenant.get('/v1/settings')).body, retentionDays });
  const at = body.retentionEffectiveAt;
  return at && Math.round((Date.parse(at) - Date.now()) / 86_400_000);
}

describe('retention', () => {
  it("erases what is older than the workspace's own setting, and follows a change", async () => {
    const [usual, patient] = [await createTenant(stack), await createTenant(stack)];
    await patient.patch('/v1/settings', { retentionDays: 40 });
    const kept = await oneOfEach(patient, 'word-kept');
    await age(patient, 31);
    const old = await oneOfEach(usual, 'word-old');
    await age(usual, 2);
    const recent = await oneOfEach(usual, 'word-recent');
    await age(usual, 29);

    await expect.poll(() => statusesOf(usual, old), PATIENCE).toEqual([410, 410, 410]);
    expect(await statusesOf(usual, recent)).toEqual([200, 200, 200]);
    expect(await statusesOf(patient, kept)).toEqual([200, 200, 200]);
    expect(new Set((await storedText(stack)).match(/word-\w+/g))).toEqual(
      new Set(['word-kept', 'word-recent']),
    );
    expect((await usual.get(old[0]!.replace('/content', ''))).body.status).toBe('DONE');

    await patient.patch('/v1/settings', { retentionDays: 30 });
    await passDays(patient, 7);
    await expect.poll(() => statusesOf(patient, kept), PATIENCE).toEqual([410, 410, 410]);
    expect(await stack.sql('SELECT FROM blobs')).toHaveLength(2);
  });

  it('spares a signature that waits, and counts its days from its end', async () => {
    const tenant = await createTenant(stack);
    await operatorOf(stack).post('/admin/v1/signers/software/pause');
    const waiting = (await tenant.sign(samplePdf(), {}, ASYNC)).body.id;
    const upload = async () => {
      const { id } = await tenant.create('/v1/documents', form({ file: new File(['a'], 'a') }));
      await stack.sql(`UPDATE documents SET created_at = '2020-01-01' WHERE id = $1`, [id]);
      await expect.poll(() => statusesOf(tenant, [`/v1/documents/${id}`]), PATIENCE).toEqual([410]);
    };
    await age(tenant, 31);
    await upload();
    await operatorOf(stack).post('/admin/v1/signers/software/resume');
    await tenant.ended(waiting);
    await upload();
    await tenant.download(waiting);
  });

  it('takes workspaces in turn, and releases a shared document once for each signature', async () => {
    const [large, small] = [await createTenant(stack), await createTenant(stack)];
    await large.patch('/v1/settings', { retentionDays: 50 });
    await small.patch('/v1/settings', { retentionDays: 50 });
    const sibling = await oldCopies(large, 2000);
    await oldCopies(small, 1);
    await stack.sql('UPDATE workspaces SET retention_days = 30');

    const erased = async ({ workspaceId }: Tenant) => {
      const [row] = await stack.sql(
        'SELECT count(erased_at)::integer, max(erased_at) FROM signatures WHERE workspace_id = $1',
        [workspaceId],
      );
      return row;
    };
    await expect.poll(async () => (await erased(large)).count, PATIENCE).toBe(2000);
    expect((await erased(small)).max.getTime()).toBeLessThan((await erased(large)).max.getTime());
    await large.download(sibling);
    expect(
      await stack.sql(
        `SELECT reference_count FROM blobs
         WHERE id = (SELECT document_blob_id FROM signatures WHERE id = $1)`,
        [sibling],
      ),
    ).toEqual([{ reference_count: 1 }]);
    expect(stack.workers.map((worker) => worker.logs()).join()).not.toContain('task failed');
  });
});

describe('a shorter retention', () => {
  it('erases nothing for 7 days, while the earlier one goes on erasing', async () => {
    const tenant = await createTenant(stack);
    await retain(tenant, 3650);
    const ancient = await oneOfEach(tenant, 'ancient');
    await age(tenant, 3000);
    const archive = await oneOfEach(tenant, 'archive');
    await age(tenant, 100);
    expect(await retain(tenant, 36)).toBe(7);
    await passDays(tenant, 6.9);

    await age(tenant, 600);
    await expect.poll(() => statusesOf(tenant, ancient), PATIENCE).toEqual([410, 410, 410]);
    expect(await statusesOf(tenant, archive)).toEqual([200, 200, 200]);

    await passDays(tenant, 0.1);
    await expect.poll(() => statusesOf(tenant, archive), PATIENCE).toEqual([410, 410, 410]);
    expect((await tenant.get('/v1/settings')).body.retentionEffectiveAt).toBeNull();
  });

  it('waits anew for each value below the one in force, and is undone by raising it', async () => {
    const tenant = await createTenant(stack);
    const inForce = async () => {
      const [{ days }] = await stack.sql(
        `SELECT round(extract(epoch FROM now() - retained_since($1)) / 86400)::integer AS days`,
        [tenant.workspaceId],
      );
      return days;
    };
    const step = async (days: number) => [await retain(tenant, days), await inForce()];
    expect(await step(36_500)).toEqual([null, 36_500]);
    expect(await step(365)).toEqual([7, 36_500]);
    await passDays(tenant, 5);
    expect(await step(365)).toEqual([2, 36_500]);
    const { body: settings } = await tenant.get('/v1/settings');
    expect((await tenant.call('PUT', '/v1/settings', settings)).body).toEqual(settings);
    expect(await step(3)).toEqual([7, 36_500]);
    await passDays(tenant, 5);
    expect(await step(3650)).toEqual([7, 36_500]);
    expect(await step(36_500)).toEqual([null, 36_500]);

    await retain(tenant, 10);
    await passDays(tenant, 7);
    expect(await inForce()).toBe(10);
    expect(await step(5)).toEqual([7, 10]);
    expect(await step(20)).toEqual([null, 20]);
  });
});

it('erases the words of a rejection, which may quote the document', async () => {
  const tenant = await createTenant(stack);
  const { id } = (await tenant.sign(Buffer.from('%PDF-1.7 and no more'), {}, ASYNC)).body;
  const { error } = await tenant.ended(id);
  await tenant.delete(`/v1/signatures/${id}`);
  expect(await storedText(stack)).not.toContain(error.message);
  expect((await tenant.ended(id)).error).toMatchObject({ code: 9005, details: error.details });
});
