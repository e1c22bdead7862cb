import { createHash } from 'node:crypto';
import { expect, onTestFinished } from 'vitest';
import type { Tenant } from '../support/api-client.js';
import { RetryingClient } from '../support/retrying-client.js';
import type { Stack } from '../support/stack.js';
import { complaintsOf, OUTAGE_NOTICES } from './complaints.js';
import { type Aim, strikeInTurn } from './faults.js';
import { Load } from './load.js';
import { Observer, until } from './observer.js';

const SIGNATURES = 1500;
export const CHAOS_TIMEOUT_MS = 240_000;

interface Row {
  id: string;
  organizationId: string;
  status: string;
  errorCode: number | null;
  format: string;
  hash: string;
  lapses: number;
  createdAt: Date;
  completedAt: Date;
}

export type ChaosRun = Awaited<ReturnType<typeof runChaos>>;

/** Drives the load through every fault, waits until all has ended, and answers what happened. */
export async function runChaos(stack: Stack, tenants: Tenant[], aim: Aim) {
  const client = new RetryingClient(stack.apis);
  const observer = new Observer(stack);
  onTestFinished(async () => {
    client.close();
    await observer.close();
  });

  const load = new Load(client, tenants);
  const havoc = await strikeInTurn(stack, load, observer, aim);
  const sent = await load.answered();
  await until('every signature has ended', async () => (await observer.count()).waiting === 0);
  const rows = await stack.sql<Row>(
    `SELECT id, organization_id AS "organizationId", status, error -> 'code' AS "errorCode", format,
       encode(document_sha256, 'hex') AS hash, lapses, created_at AS "createdAt",
       completed_at AS "completedAt"
     FROM signatures`,
  );
  return {
    stack,
    tenants,
    attempts: client.attempts,
    sent,
    rows,
    total: load.signatures,
    ...havoc,
  };
}

export function expectLoadAtEveryFault({ struckAt, rows, attempts }: ChaosRun) {
  for (const [fault, at] of Object.entries(struckAt)) {
    const inFlight = rows.filter(
      ({ createdAt, completedAt }) => createdAt < at && at < completedAt,
    );
    expect.soft(inFlight.length, `in flight when ${fault}`).toBeGreaterThan(0);
  }
  expect.soft(attempts).toContain('network error');
}

/** Each request has one Idempotency-Key, and documents that no other has. */
export function expectOneSignaturePerDocument({ sent, rows, attempts, total }: ChaosRun) {
  const allowed = [200, 202, 409, 429, 502, 503, 'network error'];
  expect.soft(attempts.filter((it) => !allowed.includes(it))).toEqual([]);

  const told = sent.flatMap(({ format, inputs, ids }) =>
    inputs.map((input, i) => {
      const hash = format === 'raw' ? input : createHash('sha256').update(input).digest();
      return `${ids[i]} ${hash.toString('hex')}`;
    }),
  );
  expect(total).toBeGreaterThanOrEqual(SIGNATURES);
  expect(told).toHaveLength(total);
  expect.soft(rows.map(({ id, hash }) => `${id} ${hash}`).sort()).toEqual(told.sort());

  const statuses = new Map(rows.map(({ id, status }) => [id, status]));
  const untrue = sent.filter(
    ({ answer, ids }) =>
      answer.status !== 202 && statuses.get(ids[0]!) !== (answer.status === 200 ? 'DONE' : 'ERROR'),
  );
  expect.soft(untrue.map(({ answer }) => answer.body)).toEqual([]);
}

export async function expectBooksToBalance({ stack, tenants, sent, rows }: ChaosRun) {
  const events = await stack.sql(`SELECT subject_id || ' ' || type AS text FROM events`);
  const batches = sent.filter(({ inputs }) => inputs.length > 1);
  const due = [
    ...rows.map(
      ({ id, status }) => `${id} signature.${status === 'DONE' ? 'completed' : 'failed'}`,
    ),
    ...batches.map(({ answer }) => `${answer.body.id} signature_batch.completed`),
  ];
  expect.soft(events.map(({ text }) => text).sort()).toEqual(due.sort());

  // Not the default, this month: a run may cross its end.
  const from = new Date(Date.now() - 24 * 3600_000).toISOString().slice(0, 10);
  for (const tenant of tenants) {
    const done = rows.filter(
      ({ organizationId, status }) => organizationId === tenant.organizationId && status === 'DONE',
    );
    const usage = await tenant.get(`/v1/usage?from=${from}`);
    expect.soft(usage.body).toMatchObject({ signatures: done.length });
  }

  const leftovers = await stack.sql(
    `SELECT 'slot' FROM slots WHERE state <> 'free' UNION ALL SELECT 'backlog' FROM backlog
     UNION ALL SELECT 'lane' FROM lanes WHERE waiting <> 0 OR backlogged`,
  );
  expect.soft(leftovers).toEqual([]);
}

/** Stops them. One that had exited by itself is not ready. */
export async function expectProcessesUnharmed({ stack }: ChaosRun, expectedLogs: string[] = []) {
  const processes = [...stack.apis, ...stack.workers];
  for (const { url } of processes) expect.soft((await fetch(`${url}/readyz`)).status).toBe(200);
  expect.soft(await Promise.all(processes.map((each) => each.stop()))).toEqual([0, 0, 0, 0]);
  expect.soft(complaintsOf(processes, [...OUTAGE_NOTICES, ...expectedLogs])).toEqual([]);
}
