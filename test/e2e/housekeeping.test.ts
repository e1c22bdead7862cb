import { describe, expect, it } from 'vitest';
import { createTenant, form } from '../support/api-client.js';
import { runCommand } from '../support/command.js';
import { qpdfObjects } from '../support/pdf-validators.js';
import { useQueueRig } from '../support/queue-rig.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { KEPT_FOR_BILLING, storedText } from '../support/stored-text.js';

const rig = useQueueRig();

describe('a template', () => {
  it('supplies the options that a request omits, by name or as the default', async () => {
    const tenant = await createTenant(rig.stack);
    const options = { reason: 'From the template', location: 'Oslo', metadata: { a: 'b' } };
    const { id } = await tenant.create('/v1/templates', { name: 'Invoices', ...options });

    const { body } = await tenant.sign(samplePdf(), { templateId: id, location: 'Lima' });
    const objects = JSON.stringify(await qpdfObjects(await tenant.download(body.id)));
    expect([/From the template/, /Lima/, /Oslo/].map((text) => text.test(objects))).toEqual([
      true,
      true,
      false,
    ]);

    expect((await tenant.signHash()).body.metadata).toEqual({});
    await tenant.patch('/v1/settings', { defaultTemplateId: id });
    expect((await tenant.signHash()).body.metadata).toEqual({ a: 'b' });
    expect((await tenant.delete(`/v1/templates/${id}`)).status).toBe(204);
    expect((await tenant.get('/v1/settings')).body.defaultTemplateId).toBeNull();
    expect((await tenant.signHash({ templateId: id })).status).toBe(404);
  });

  it('is changed by PATCH and replaced by PUT, and holds no secret', async () => {
    const tenant = await createTenant(rig.stack);
    const made = await tenant.create('/v1/templates', { name: 'a', reason: 'r', location: 'l' });
    const path = `/v1/templates/${made.id}`;
    const { reason, ...rest } = made;

    expect((await tenant.patch(path, { reason: null, priority: 'bulk' })).body).toEqual({
      ...rest,
      priority: 'bulk',
    });
    expect((await tenant.call('PUT', path, made)).body).toEqual(made);
    expect((await tenant.get('/v1/templates')).body.data).toEqual([made]);
    const foreign = (await createTenant(rig.stack)).credential.id;
    expect((await tenant.patch(path, { credentialId: foreign })).status).toBe(404);
    for (const bad of [{ certificateOtp: '1' }, { documentPassword: 'a' }]) {
      expect((await tenant.patch(path, bad)).body.details.fields[0].field).toBe(
        Object.keys(bad)[0],
      );
    }
  });
});

describe('deleting', () => {
  it('a credential ends the signatures that wait for it, and leaves no default', async () => {
    const tenant = await createTenant(rig.stack);
    await tenant.create('/v1/credentials', { kind: 'sandbox', keyType: 'ec' });
    await rig.pause('software');
    const [waiting] = await rig.enqueue(tenant, 1);
    expect((await tenant.delete(`/v1/credentials/${tenant.credential.id}`)).status).toBe(204);
    await rig.resume('software');

    expect((await tenant.ended(waiting!.id)).error).toMatchObject({
      code: 9006,
      details: { reason: 'deleted' },
    });
    expect((await tenant.signHash()).body.details.fields[0].field).toBe('credentialId');
    expect((await tenant.get('/v1/audit-events')).body.data[0]).toMatchObject({
      action: 'credential.deleted',
      targetId: tenant.credential.id,
    });
  });

  it("an organization erases all that it stored, and nothing of another's", async () => {
    const neighbour = await createTenant(rig.stack);
    const kept = (await neighbour.sign()).body.id;
    const blobs = await rig.stack.sql('SELECT id FROM blobs ORDER BY id');
    const tenant = await rig.tenant('one');
    const upload = await tenant.create(
      '/v1/documents',
      form({ file: new File([samplePdf()], 'a') }),
    );
    await tenant.create('/v1/templates', { name: 'a' });
    await tenant.post('/v1/signatures', { document: { id: upload.id } });
    rig.provider.hold();
    await tenant.post('/v1/signature-batches', { documents: Array(5).fill({ id: upload.id }) });
    await expect.poll(() => rig.provider.open, { timeout: 15_000 }).toBe(1);
    const calls = rig.provider.calls.length;

    await rig.operator.delete(`/admin/v1/organizations/${tenant.organizationId}`);
    rig.provider.release();
    const traces = async () =>
      (await storedText(rig.stack, KEPT_FOR_BILLING))
        .split('\n')
        .filter((row) => row.includes(tenant.organizationId) || row.includes(tenant.workspaceId));
    await expect.poll(traces, { timeout: 15_000 }).toEqual([]);
    expect(await rig.stack.sql('SELECT id FROM blobs ORDER BY id')).toEqual(blobs);
    expect(rig.provider.calls).toHaveLength(calls);
    await neighbour.download(kept);
  });
});

describe('quillgate admin', () => {
  const run = (line: string, env = {}) =>
    runCommand(['admin', ...line.split(' ')], {
      QGW_URL: rig.stack.apis[0]!.url,
      QGW_ADMIN_TOKEN: rig.stack.adminToken,
      ...env,
    });
  const admin = async (line: string) => {
    const { code, output } = await run(line);
    expect(code, output).toBe(0);
    return output && JSON.parse(output);
  };

  it('manages organizations, keys and signers', async () => {
    const { id } = await admin(
      'organizations create Payroll --tier free --limit backlog=7 --limit sign-key=3',
    );
    expect(
      await admin(`organizations update ${id} --tier team --limit backlog=null`),
    ).toMatchObject({ tier: 'team' });
    expect((await admin(`organizations get ${id}`)).limits).toEqual({ 'sign-key': 3 });
    expect((await admin(`organizations suspend ${id}`)).suspended).toBe(true);
    expect((await admin(`organizations resume ${id}`)).suspended).toBe(false);

    const key = await admin(`keys issue ${id} --name batch --priority bulk`);
    expect(key).toMatchObject({ priority: 'bulk', secret: expect.stringMatching(/^qgw_/) });
    await admin(`keys revoke ${id} ${key.id}`);
    expect(await admin(`keys list ${id}`)).toHaveLength(1);

    await admin('signers pause one');
    expect(await admin('signers list')).toContainEqual(
      expect.objectContaining({ name: 'one', paused: true }),
    );
    expect((await admin('signers resume one')).paused).toBe(false);

    expect((await run(`organizations delete ${id}`)).output).toContain('--yes');
    await admin(`organizations delete ${id} --yes`);
    expect(JSON.stringify(await admin('organizations list'))).not.toContain(id);
  });

  it('says plainly what went wrong', async () => {
    expect(await run('signers pause none')).toEqual({
      code: 1,
      output: '404: There is no such signer.\n',
    });
    expect((await run('signers list', { QGW_ADMIN_TOKEN: '' })).output).toMatch(
      /^Set QGW_ADMIN_TOKEN/,
    );
  });
});
