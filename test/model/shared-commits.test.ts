import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { newId } from '#data';
import { KeyClaim } from '#idempotency';
import { Deadline } from '#lifecycle';
import { type Servers, startServers } from '../support/stack.js';
import { BareQueue, type Credential, newIds, signed } from './bare-queue.js';

let servers: Servers;
let queue: BareQueue;

beforeAll(async () => {
  servers = await startServers();
  queue = new BareQueue(servers.postgres.url);
});
afterAll(async () => {
  await queue?.close();
  await servers?.stop();
});

/** Of a new organization, on a new signer. */
async function newCredential(signer = newId('cred')) {
  const credential = { id: newId('cred'), organizationId: newId('org'), signer };
  await queue.addSigners([{ name: signer, capacity: 8, bulkSlots: 2 }]);
  await queue.addCredential(credential);
  return credential;
}

/** Sends them in one turn of the event loop. Answers what became of each. */
function admitTogether(credential: Credential, requests: { terms?: object; document?: object }[]) {
  const admit = async ({ terms, document }: (typeof requests)[number]) => {
    const id = newId('sig');
    const content = { size: id.length, encryptedKey: randomBytes(60), ciphertext: Buffer.from(id) };
    const blob = { id: newId('blob'), organizationId: credential.organizationId, ...content };
    const documents = [{ id, format: 'pades', sha256: '00'.repeat(32), blob, ...document }];
    return queue.admit(credential, 'interactive', [], { ...terms, documents } as object);
  };
  return Promise.all(requests.map((request) => admit(request).catch((error) => error)));
}

/** A row's `xmin` is the transaction that wrote it. */
const stored = ({ organizationId }: Credential) =>
  queue.sql(
    `SELECT s.id, s.xmin::text AS commit, convert_from(ciphertext, 'UTF8') AS content
     FROM signatures s JOIN blobs b ON b.id = document_blob_id
     WHERE s.organization_id = $1 ORDER BY position`,
    [organizationId],
  );

it('admits requests in one commit, in order, each with its own content and answer', async () => {
  const credential = await newCredential();
  const answers = await admitTogether(
    credential,
    ['a', 'b', 'c'].map((name) => ({ terms: { metadata: { name } } })),
  );
  const rows = await stored(credential);

  expect(answers.map(({ first, waitingBefore }) => [first.metadata.name, waitingBefore])).toEqual([
    ['a', 0],
    ['b', 1],
    ['c', 2],
  ]);
  expect(rows).toEqual(
    answers.map(({ first: { id } }) => ({ id, content: id, commit: rows[0].commit })),
  );
});

it('fills the quota exactly, and refuses only those past it', async () => {
  const credential = await newCredential();
  const answers = await admitTogether(credential, Array(5).fill({ terms: { quota: 3 } }));
  expect(answers.map(({ admitted, name }) => admitted ?? name)).toEqual([
    ...[1, 1, 1],
    ...['RATE_LIMITED', 'RATE_LIMITED'],
  ]);
  expect(await stored(credential)).toHaveLength(3);
});

it('makes one signature of a key or a reference that comes twice in one commit', async () => {
  const credential = await newCredential();
  const keyed = { terms: { idempotency: new KeyClaim('key', 'content', Deadline.in(60_000)) } };
  const referenced = (requestDigest: string) => ({ document: { reference: 'a', requestDigest } });

  const [first, repeat] = await admitTogether(credential, [referenced('x'), referenced('x')]);
  expect(repeat).toMatchObject({ admitted: 0, signatureIds: first.signatureIds });
  const answers = await admitTogether(credential, [keyed, referenced('y'), keyed, {}]);
  expect(answers).toMatchObject([
    { admitted: 1 },
    { name: 'IDEMPOTENCY_CONFLICT' },
    { reason: 'idempotency-key-taken' },
    { admitted: 1 },
  ]);
  expect(await stored(credential)).toHaveLength(3);
  const unused = 'SELECT id FROM blobs EXCEPT SELECT document_blob_id FROM signatures';
  expect(await queue.sql(unused)).toEqual([]);
});

it("finishes several organizations' signatures in one commit, but none whose slot has moved on", async () => {
  const a = await newCredential();
  const b = await newCredential(a.signer);
  await queue.admit(a, 'interactive', newIds(3), { batchId: 'batch' });
  await queue.admit(b, 'interactive', newIds(2));
  await queue.reportForWork(a.signer);
  const granted = await queue.slots.grant(a.signer);
  const claims = await queue.slots.take(
    a.signer,
    granted.map(({ id }) => id),
  );
  expect(claims.map(({ credentialId }) => credentialId)).toEqual(
    [a, b, a, b, a].map(({ id }) => id),
  );
  await queue.slots.giveBack(claims[1]!);

  const error = { code: 9005, name: 'DOCUMENT_REJECTED', message: '', details: {} } as const;
  const outcomes = [signed(), signed(), { error }, signed(), signed()];
  const counted = await Promise.all(
    claims.map((claim, at) => queue.slots.finish(claim, outcomes[at]!)),
  );
  expect(counted).toEqual([true, false, true, true, true]);

  const rows = await queue.sql(
    `SELECT status, ciphertext, (SELECT count(*)::int FROM events WHERE subject_id = s.id) AS events
     FROM unnest($1::text[]) WITH ORDINALITY asked (id, number)
     JOIN signatures s USING (id) LEFT JOIN blobs b ON b.id = result_blob_id ORDER BY number`,
    [claims.map(({ id }) => id)],
  );
  const done = (at: number) => {
    const { ciphertext } = (outcomes[at] as any).result.blob;
    return { status: 'DONE', ciphertext, events: 1 };
  };
  expect(rows).toEqual([
    done(0),
    { status: 'WAIT_SIGN', ciphertext: null, events: 0 },
    { status: 'ERROR', ciphertext: null, events: 1 },
    done(3),
    done(4),
  ]);
  expect(await queue.sql('SELECT DISTINCT xmin::text FROM events')).toHaveLength(1);
  expect(
    await queue.sql('SELECT done, failed, completed_at IS NOT NULL AS ended FROM batches'),
  ).toEqual([{ done: 2, failed: 1, ended: true }]);
  expect(
    await queue.sql('SELECT organization_id, signatures FROM usage_counts ORDER BY 1'),
  ).toEqual([
    { organization_id: a.organizationId, signatures: 2 },
    { organization_id: b.organizationId, signatures: 1 },
  ]);
});
