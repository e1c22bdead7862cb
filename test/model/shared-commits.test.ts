import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { newId } from '#data';
import { Unavailable } from '#errors';
import { KeyClaim } from '#idempotency';
import { Deadline } from '#lifecycle';
import { IdempotencyRecords } from '../../libs/4-backends/idempotency/src/idempotency-records.js';
import { SharedPicture } from '../../libs/7-features/signatures/src/admit/shared-picture.js';
import { SignedValues } from '../../libs/7-features/signatures/src/levels/signed-values.js';
import { lockWaiters, whileLocked } from '../support/held-lock.js';
import { type Servers, startServers } from '../support/stack.js';
import { BareQueue, type Credential, newIds, signed } from './bare-queue.js';

let servers: Servers;
let queue: BareQueue;

beforeAll(async () => {
  servers = await startServers();
  queue = new BareQueue(servers.postgres.url, 4);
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

it('gives up a result that was swept from the store, and finishes the others of its commit', async () => {
  const credential = await newCredential();
  await queue.admit(credential, 'interactive', newIds(2));
  await queue.reportForWork(credential.signer);
  const ids = (await queue.slots.grant(credential.signer)).map(({ id }) => id);
  const [late, other] = await queue.slots.take(credential.signer, ids);
  const swept: any = signed();
  swept.result.blob.ciphertext = null;

  const answers = await Promise.all([
    queue.slots.finish(late!, swept).catch((error) => error),
    queue.slots.finish(other!, signed()),
  ]);
  expect(answers).toMatchObject([{ message: expect.stringContaining('too late') }, true]);
  // A worker would repeat that for good, and keep the slot.
  expect(answers[0]).not.toBeInstanceOf(Unavailable);
});

it('stores signed values in one commit and ends them in another, each only under its token', async () => {
  const a = await newCredential();
  const b = await newCredential(a.signer);
  await queue.admit(a, 'interactive', newIds(3));
  await queue.admit(b, 'interactive', newIds(2));
  await queue.reportForWork(a.signer);
  const ids = (await queue.slots.grant(a.signer)).map(({ id }) => id);
  const claims = await queue.slots.take(a.signer, ids);
  await queue.slots.giveBack(claims[1]!);
  const values = new SignedValues(queue.database, {
    encryptJson: (value: object) => Buffer.from(JSON.stringify(value)),
    decryptJson: (bytes: Buffer) => JSON.parse(bytes.toString()),
  } as never);
  const commitsIn = (table: string, column: string) =>
    queue.sql(`SELECT DISTINCT xmin::text FROM ${table} WHERE ${column} = ANY ($1)`, [ids]);

  const states = claims.map((_, at) => ({ text: `${at}`.repeat(at + 1) }));
  const stored = claims.map((claim, at) => values.store(claim, { state: states[at]!, chain: [] }));
  expect(await Promise.all(stored)).toEqual([true, false, true, true, true]);
  expect(await commitsIn('signed_values', 'signature_id')).toHaveLength(1);
  const leases = await Promise.all(claims.map((claim) => values.read(claim)));
  expect(leases.map((lease) => lease?.signed.state)).toEqual(states.with(1, undefined as never));

  const lapsed = (at: number) => ({ ...claims[at]!, token: 'lapsed' });
  const finish = (all: typeof claims) => Promise.all(all.map((it) => values.finish(it, signed())));
  expect(await finish(claims.with(2, lapsed(2)))).toEqual([true, false, false, true, true]);
  expect(await commitsIn('events', 'subject_id')).toHaveLength(1);
  expect(await finish([lapsed(2), claims[2]!, claims[0]!])).toEqual([false, true, false]);
  expect(
    await queue.sql('SELECT sum(total)::int FROM signed_value_counts GROUP BY organization_id'),
  ).toEqual([{ sum: 0 }, { sum: 0 }]);
});

/** Of so many new organizations, on one signer. */
async function neighbours(count: number) {
  const all = [await newCredential()];
  while (all.length < count) all.push(await newCredential(all[0]!.signer));
  return all;
}

const withKey = (key: string) => ({
  idempotency: new KeyClaim(key, 'content', Deadline.in(60_000)),
});
const admitOne = async (credential: Credential, request = {}) =>
  (await admitTogether(credential, [request]))[0];
const commitsOf = async (credentials: Credential[]) =>
  new Set((await Promise.all(credentials.map(stored))).map((rows) => rows.at(-1).commit)).size;

it("admits several organizations' requests in one commit, each in its own lane's order", async () => {
  const all = await neighbours(3);
  await admitOne(all[1]!);
  const answers = await Promise.all(all.map((each) => admitTogether(each, [{}, {}])));

  expect(answers.map((own) => own.map(({ waitingBefore }) => waitingBefore))).toEqual([
    [0, 1],
    [1, 2],
    [0, 1],
  ]);
  for (const [at, each] of all.entries()) {
    const contents = (await stored(each)).slice(-2).map(({ content }) => content);
    expect(contents).toEqual(answers[at]!.map(({ first }) => first.id));
  }
  expect(await commitsOf(all)).toBe(1);
  const counts = await queue.sql(
    `SELECT waiting, tail::int, used_in_month(organization_id, now()) AS month FROM lanes
     WHERE signer = $1 ORDER BY array_position($2, organization_id)`,
    [all[0]!.signer, all.map(({ organizationId }) => organizationId)],
  );
  expect(counts).toEqual([2, 3, 2].map((count) => ({ waiting: count, tail: count, month: count })));
});

it.each([
  ['backlog', { terms: { quota: 1 } }, { name: 'RATE_LIMITED' }],
  ['month', { terms: { monthQuota: 1 } }, { details: { quota: 'signatures-month' } }],
  ['storage', { terms: { storageQuota: 1 } }, { details: { quota: 'storage-bytes' } }],
  [
    'reference',
    { document: { reference: 'a', requestDigest: 'y' } },
    { name: 'IDEMPOTENCY_CONFLICT' },
  ],
  ['idempotency key', { terms: withKey('idempotency key') }, { reason: 'idempotency-key-taken' }],
])(
  'keeps a refusal for its %s from the others, who then share again',
  async (kind, request, error) => {
    const [refused, ...others] = (await neighbours(3)) as [Credential, ...Credential[]];
    const document = { reference: 'a', requestDigest: 'x' };
    expect(await admitOne(refused, { terms: withKey(kind), document })).toMatchObject({
      admitted: 1,
    });
    for (let round = 0; round < 2; round++) {
      const answers = await Promise.all([
        admitOne(others[0]!),
        admitOne(refused, request),
        admitOne(others[1]!),
      ]);
      expect(answers).toMatchObject([{ admitted: 1 }, error, { admitted: 1 }]);
    }
    expect(await commitsOf(others)).toBe(1);
  },
);

it.each([
  ['organization', (id: string) => `SELECT lock_organization('${id}')`],
  ['workspace', (id: string) => `SELECT FROM workspaces WHERE id = '${id}' FOR UPDATE`],
  ['lane', (id: string) => `SELECT FROM lanes WHERE organization_id = '${id}' FOR UPDATE`],
])(
  "admits the others while one's %s is locked, and that one in order afterwards",
  async (_, lock) => {
    const [held, ...others] = (await neighbours(3)) as [Credential, ...Credential[]];
    const answers = [admitOne(held)];
    await answers[0];
    await whileLocked(servers, lock(held.organizationId), async () => {
      for (let round = 0; round < 2; round++) {
        answers.push(admitOne(held, { terms: withKey(newId('sig')) }));
        const admitted = await Promise.all(others.map((each) => admitOne(each)));
        expect(admitted).toMatchObject([{ admitted: 1 }, { admitted: 1 }]);
      }
      expect(await commitsOf(others)).toBe(1);
      expect(await stored(held)).toHaveLength(1);
    });
    const ids = (await Promise.all(answers)).map(({ first }) => first.id);
    expect((await stored(held)).map(({ id }) => id)).toEqual(ids);
  },
);

it('holds no lane while it waits for one that a grant has locked', async () => {
  const all = await neighbours(2);
  await Promise.all(all.map((each) => admitOne(each)));
  const { signer } = all[0]!;
  const lanes = await queue.sql('SELECT id FROM lanes WHERE signer = $1 ORDER BY id', [signer]);
  const [first, last] = lanes.map(({ id }) => id);
  const lock = (id: number) => `SELECT FROM lanes WHERE id = ${id} FOR NO KEY UPDATE NOWAIT`;

  const grant = `SELECT lock_signer('${signer}'); ${lock(last)}`;
  const { lengthened } = await whileLocked(servers, grant, async () => {
    const lengthened = queue.sql(`SELECT lengthen_lanes_together($1, $2, '{0,0}')`, [
      signer,
      [first, last],
    ]);
    await expect.poll(() => lockWaiters(servers), { timeout: 20_000 }).toBe(1);
    expect(await queue.sql(lock(first))).toHaveLength(1);
    return { lengthened };
  });
  await lengthened;
});

it('loses nothing and meets no deadlock when two processes admit beside grants', async () => {
  const all = await neighbours(8);
  const { signer } = all[0]!;
  const other = new BareQueue(servers.postgres.url, 4);
  const rounds = 12;
  const admitting = [queue, other].flatMap((process) =>
    all.map(async (each) => {
      for (let round = 0; round < rounds; round++)
        await process.admit(each, 'interactive', newIds(1));
    }),
  );
  let isAdmitted = false;
  const admitted = Promise.all(admitting).finally(() => (isAdmitted = true));
  const started: string[] = [];
  const signing = async () => {
    for (let isDone = false; !isDone;) {
      const isLast = isAdmitted;
      await queue.reportForWork(signer);
      const ids = (await queue.slots.grant(signer)).map(({ id }) => id);
      const claims = await queue.slots.take(signer, ids);
      await Promise.all(claims.map((claim) => queue.slots.finish(claim, signed())));
      started.push(...ids);
      isDone = isLast && ids.length === 0;
    }
  };
  await Promise.all([admitted, signing()]).finally(() => other.close());

  expect(new Set(started).size).toBe(2 * rounds * all.length);
  const lanes = await queue.sql('SELECT waiting, tail::int FROM lanes WHERE signer = $1', [signer]);
  expect(lanes).toEqual(all.map(() => ({ waiting: 0, tail: 2 * rounds })));
  const log = await readFile(join(servers.options.folder, 'postgres.log'), 'utf8');
  expect(log).not.toContain('deadlock');
});

it('stores a picture once for the requests of one commit, and not for a reused signature', async () => {
  const credential = await newCredential();
  const encrypt = (organizationId: string, ciphertext: Buffer) => ({
    ...{ id: newId('blob'), organizationId, ciphertext },
    ...{ size: ciphertext.length, encryptedKey: randomBytes(60) },
  });
  const [logo, other, unused] = ['logo', 'other', 'unused'].map((it) => Buffer.from(it));
  const document = { reference: 'a', requestDigest: 'x' };
  const requests = [logo, other, logo, unused, logo].map((packed, index) => ({
    terms: { picture: new SharedPicture(packed!, credential.organizationId, { encrypt } as never) },
    document: index === 1 || index === 3 ? document : {},
  }));
  await admitTogether(credential, requests);
  const pictures = () =>
    queue.sql(
      `SELECT convert_from(ciphertext, 'UTF8') AS picture, reference_count AS uses FROM blobs
       WHERE organization_id = $1 AND size < 10 ORDER BY 1`,
      [credential.organizationId],
    );
  expect(await pictures()).toEqual([
    { picture: 'logo', uses: 3 },
    { picture: 'other', uses: 1 },
  ]);

  await queue.sql(
    `SELECT end_unstarted($1, ARRAY(SELECT id FROM signatures WHERE signer = $1), $2, '{}')`,
    [credential.signer, { name: 'CANCELLED' }],
  );
  expect(await pictures()).toEqual([]);
});

it('closes a held key in its commit, also after the hold has lapsed, unless it was taken', async () => {
  const records = new IdempotencyRecords(queue.database);
  const claimOf = (key: string, ms: number) => new KeyClaim(key, 'content', Deadline.in(ms));
  const [held, purged, taken] = [
    claimOf('held', 60_000),
    claimOf('purged', 0),
    claimOf('taken', 0),
  ];
  for (const claim of [held, purged, taken]) await records.hold('workspace', claim, 'first');
  await records.purge();
  await records.hold('workspace', claimOf('taken', 60_000), 'second');

  await held.saveHeld(queue.database, 'first');
  await purged.saveHeld(queue.database, 'first');
  await expect(taken.saveHeld(queue.database, 'first')).rejects.toMatchObject({
    reason: 'idempotency-key-taken',
  });
  expect(
    await queue.sql(
      `SELECT id, resource_id, memo, expires_at > now() + '23 hours' AS lasts
       FROM idempotency_records WHERE id IN ('held', 'purged', 'taken') ORDER BY id`,
    ),
  ).toEqual([
    { id: 'held', resource_id: 'first', memo: {}, lasts: true },
    { id: 'purged', resource_id: 'first', memo: {}, lasts: true },
    { id: 'taken', resource_id: 'second', memo: null, lasts: false },
  ]);
});

it('passes the place of an answered call on before its finish, once, and while slots are spare', async () => {
  const a = { id: newId('cred'), organizationId: newId('org'), signer: newId('cred') };
  await queue.addSigners([{ name: a.signer, kind: 'csc', capacity: 2, bulkSlots: 1 }]);
  await queue.addCredential(a);
  await queue.admit(a, 'interactive', newIds(8));
  await queue.reportForWork(a.signer);
  const start = async (answered: { token: string }[]) => {
    const granted = await queue.slots.grant(
      a.signer,
      answered.map(({ token }) => token),
    );
    return queue.slots.take(
      a.signer,
      granted.map(({ id }) => id),
    );
  };

  const first = await start([]);
  expect(await start(first.slice(0, 1))).toHaveLength(1);
  expect(await start(first.slice(0, 1))).toEqual([]);
  const [fourth, ...more] = await start(first);
  expect(more).toEqual([]);
  expect(await start([...first, fourth!])).toEqual([]);

  await Promise.all(first.map((claim) => queue.slots.finish(claim, signed())));
  expect(await start(first)).toEqual([]);
  await queue.slots.finish(fourth!, signed());
  expect(await start([])).toHaveLength(1);
});
