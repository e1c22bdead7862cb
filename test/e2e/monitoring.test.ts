import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { freePort } from '../../apps/cli/src/servers/loopback.js';
import { ApiClient, ASYNC, createTenant, newHash, type Tenant } from '../support/api-client.js';
import { Command } from '../support/command.js';
import { startCollector } from '../support/otlp-collector.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { ALLOW_RECEIVER, type Receiver, startReceiver } from '../support/webhook-receiver.js';

const RULES = 'deploy/prometheus/alerts.yml';
const CALLER_SPAN = '00f067aa0ba902b7';
const SOON = { timeout: 20_000 };
const [signed, batched, unsampled] = [1, 2, 3].map(() => randomBytes(16).toString('hex')) as [
  string,
  string,
  string,
];

let stack: Stack;
let tenant: Tenant;
let receiver: Receiver;
let collector: Awaited<ReturnType<typeof startCollector>>;

beforeAll(async () => {
  [collector, receiver] = await Promise.all([startCollector(), startReceiver()]);
  // So long a delay that only a stop sends the spans.
  const otel = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_BSP_SCHEDULE_DELAY: '600000' };
  stack = await startStack({ workers: 0, env: { ...ALLOW_RECEIVER, ...otel } });
  tenant = await createTenant(stack);
});

afterAll(async () => {
  await stack?.stop();
  receiver.close();
  collector.close();
});

const read = (path: string) => readFileSync(path, 'utf8');
const under = (trace: string, flags = '01') => ({
  traceparent: `00-${trace}-${CALLER_SPAN}-${flags}`,
});

async function scrape({ url }: { url: string } = stack.apis[0]!) {
  const answer = await new ApiClient(url, stack.env.QGW_METRICS_TOKEN).get('/metrics');
  expect(answer.status).toBe(200);
  return answer.bytes.toString();
}

async function sample(series: string, role?: { url: string }) {
  const line = (await scrape(role)).split('\n').find((each) => each.startsWith(`${series} `));
  return line && Number(line.slice(series.length));
}

function promtool(args: string[], input?: string) {
  const { status, stdout, stderr, error } = spawnSync('promtool', args, {
    input,
    encoding: 'utf8',
  });
  expect(status, error?.message ?? stdout + stderr).toBe(0);
}

const ended = (outcome: string) =>
  sample(`quillgate_signatures_ended_total{signer="software",outcome="${outcome}"}`);

it("shows the metrics to their token's bearer alone", async () => {
  for (const secret of [undefined, tenant.secret, stack.adminToken]) {
    const { status, body } = await new ApiClient(tenant.url, secret).get('/metrics');
    expect([status, body.name]).toEqual([401, 'UNAUTHENTICATED']);
  }
});

it('shows the backlog while no worker runs, and each outcome once one does', async () => {
  const callback = { url: `${receiver.url}private-path` };
  const document = { content: samplePdf().toString('base64'), name: 'private-name.pdf' };
  const options = { document, callback, metadata: { note: 'private-note' } };
  await tenant.post('/v1/signatures', options, { ...ASYNC, ...under(signed) });
  const batch = {
    documents: [{ hash: newHash() }, { hash: newHash() }],
    format: 'raw',
    priority: 'bulk',
    callback,
  };
  await tenant.post('/v1/signature-batches', batch, under(batched));
  await tenant.signHash({ callback }, { ...ASYNC, ...under(unsampled, '00') });
  const unwanted = await tenant.signHash({}, { ...ASYNC, traceparent: 'nonsense' });
  await tenant.post(`/v1/signatures/${unwanted.body.id}/cancel`);

  const lane = '{signer="software",lane="interactive"}';
  expect(await sample(`quillgate_waiting_signatures${lane}`)).toBe(2);
  expect(await sample('quillgate_waiting_signatures{signer="software",lane="bulk"}')).toBe(2);
  expect(await sample(`quillgate_oldest_waiting_seconds${lane}`)).toBeGreaterThan(0);
  expect(await sample('quillgate_signer_has_worker{signer="software"}')).toBe(0);
  expect(await sample('quillgate_webhook_lag_seconds{stage="outbox"}')).toBeGreaterThan(0);

  await stack.redis.flush();
  const worker = await stack.startWorker();
  await receiver.got(3, SOON.timeout);
  expect(await Promise.all(['DONE', 'CANCELLED', 'INTERNAL'].map(ended))).toEqual([4, 1, 0]);
  expect(await sample(`quillgate_waiting_signatures${lane}`, worker)).toBe(0);
  expect(await sample(`quillgate_wait_duration_seconds_count${lane}`, worker)).toBe(2);
  const delivered = 'quillgate_webhook_attempts_total{result="delivered"}';
  await expect.poll(() => sample(delivered, worker), SOON).toBe(3);
});

it('counts refusals by policy, and tells of the next certificate to expire', async () => {
  const small = await createTenant(stack, { limits: { backlog: 1 } });
  const documents = [{ hash: newHash() }, { hash: newHash() }];
  const batch = { documents, format: 'raw', priority: 'interactive' };
  expect((await small.post('/v1/signature-batches', batch)).status).toBe(429);
  expect(await sample('quillgate_refusals_total{policy="backlog"}')).toBe(1);

  const expiry = 'quillgate_next_certificate_expiry_timestamp_seconds{signer="software"}';
  expect(await sample(expiry)).toBeUndefined();
  await stack.sql(
    `UPDATE credentials SET kind = 'pem', not_after = to_timestamp(CASE id WHEN $1 THEN 4e9 ELSE 1e9 END)`,
    [tenant.credential.id],
  );
  expect(await sample(expiry)).toBe(4e9);
});

it("tells the service's webhook lag from a slow receiver's", async () => {
  const lags = await stack
    .sql(
      `BEGIN;
     INSERT INTO leased_work (id, kind, organization_id, receiver, state, due_at)
     SELECT org || state || n, 'delivery', org, 'r', state::work_state, now() + due::interval
     FROM (VALUES ('a', 'leased', '1 hour', 1), ('a', 'ready', '-2 hours', 50), ('b', 'ready', '-1 hour', 1))
       v (org, state, due, count), generate_series(1, count) n;
     CREATE TABLE lags AS SELECT stage, round(seconds / 3600) AS hours FROM webhook_lag(10000);
     DELETE FROM leased_work WHERE receiver = 'r';
     COMMIT`,
    )
    .then(() => stack.sql('SELECT stage, hours FROM lags'));
  expect(lags.map(Object.values)).toEqual([
    ['outbox', 0],
    ['dispatch', 1],
    ['receiver', 2],
  ]);
});

it('has every metric that the rules, the dashboard and the docs name, and no id', async () => {
  await tenant.get('/private-path');
  const scrapes = [await scrape(), await scrape(stack.workers[0])];
  for (const text of scrapes) promtool(['check', 'metrics'], text);
  const all = scrapes.join('\n');
  expect(all).not.toMatch(/private-|="[^"]*[a-z]+_[0-9A-Za-z]{16}/);

  const names = (text: string) => text.match(/\b(quillgate|process|nodejs)_\w+/g)!;
  for (const path of [RULES, 'deploy/grafana/quillgate.json', 'docs/operator/monitoring.md']) {
    const missing = names(read(path)).filter(
      (name) => !RegExp(`^${name}(_count)?[{ ]`, 'm').test(all),
    );
    expect(missing, path).toEqual([]);
  }
  const own = [...all.matchAll(/^# TYPE (quillgate_\w+)/gm)].map(([, name]) => name);
  expect(names(read('docs/operator/monitoring.md'))).toEqual(expect.arrayContaining(own));
});

it('has alerts that fire when they should', () => {
  promtool(['check', 'config', '--syntax-only', 'deploy/prometheus/prometheus.yml']);
  promtool(['check', 'rules', RULES]);
  promtool(['test', 'rules', 'deploy/prometheus/alerts.test.yml']);
});

it('leads from each alert to a heading of the runbook', () => {
  const headings = read('docs/operator/runbook.md').match(/(?<=^#+ ).+/gm)!;
  const anchors = headings.map((heading) => heading.toLowerCase().replaceAll(' ', '-'));
  for (const rule of read(RULES).split('- alert:').slice(1)) {
    expect(anchors).toContain(
      /summary: .+\s+runbook_url: docs\/operator\/runbook.md#(.+)/.exec(rule)?.[1],
    );
  }
});

it('answers during an outage, and leaves out what it cannot know', async () => {
  await Promise.all([stack.postgres.crash(), stack.redis.stop()]);
  for (const role of [...stack.apis, ...stack.workers]) {
    for (const name of ['postgres', 'redis']) {
      await expect
        .poll(() => sample(`quillgate_dependency_up{dependency="${name}"}`, role), SOON)
        .toBe(0);
    }
    expect(await sample('quillgate_scrape_complete', role)).toBe(0);
    expect(await scrape(role)).not.toContain('quillgate_waiting_signatures');
  }
  expect((await tenant.signHash()).status).toBe(503);
  expect(await scrape()).toMatch(/^quillgate_unavailable_total\{reason="\w+"\} 1$/m);
  await Promise.all([stack.postgres.start(), stack.redis.start()]);
  await expect.poll(() => ended('DONE'), SOON).toBe(4);
});

it('traces a signature from request to webhook past a lost Redis, and flushes at a stop', async () => {
  expect(collector.text()).toBe('');
  expect(await Promise.all([stack.apis[0]!.stop(), stack.workers[0]!.stop()])).toEqual([0, 0]);

  const tree = (trace: string) => {
    const spans = collector.spans(trace);
    const nameOf = (id?: string) => spans.find((span) => span.id === id)?.name ?? id;
    return spans.map(({ name, parentId }) => `${nameOf(parentId)} > ${name}`).sort();
  };
  const way = (route: string, steps: string[]) =>
    [
      `${CALLER_SPAN} > ${route}`,
      `${route} > admit`,
      ...steps.map((step) => `admit > ${step}`),
    ].sort();
  const work = ['wait', 'sign', 'finish'];
  expect(tree(signed)).toEqual(way('POST /v1/signatures', [...work, 'deliver']));
  expect(tree(batched)).toEqual(way('POST /v1/signature-batches', [...work, ...work, 'deliver']));
  expect(tree(unsampled)).toEqual([]);

  expect(collector.text()).toContain('quillgate-worker');
  for (const text of ['private-', '127.0.0.1', tenant.secret!, 'Test organization', 'JVBER']) {
    expect(collector.text()).not.toContain(text);
  }
  expect(receiver.received.flatMap(({ headers }) => Object.keys(headers)).join()).not.toContain(
    'trace',
  );
});

it('has no /metrics without a token', async () => {
  const api = await stack.startApi({ QGW_METRICS_TOKEN: '' });
  expect((await new ApiClient(api.url, stack.env.QGW_METRICS_TOKEN).get('/metrics')).status).toBe(
    404,
  );
  await api.stop();
});

it('serves metrics where both roles share a process', async () => {
  const folder = await temporaryFolder();
  const port = await freePort();
  const dev = new Command(['dev'], { ...stack.env, PORT: `${port}`, QGW_DATA_DIR: folder.path });
  try {
    const role = { url: `http://127.0.0.1:${port}` };
    await dev.until(() => Promise.resolve(dev.output.includes(role.url)));
    expect(await sample('quillgate_scrape_complete', role)).toBe(1);
  } finally {
    await dev.end('SIGTERM');
    await folder.remove();
  }
});
