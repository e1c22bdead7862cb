import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { runCommand } from '../support/command.js';
import { startStack } from '../support/stack.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const HELM = 'node_modules/.cache/helm/bin/helm';
const CHART = 'deploy/helm/quillgate';
const manual = readFileSync('docs/operator/kubernetes.md', 'utf8');
const MANUAL_VALUES = [...manual.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => text).join('');

const folder = await temporaryFolder();
afterAll(() => folder.remove());

function run(program: string, args: string[], input = '') {
  const env = { HOME: folder.path, PATH: process.env.PATH };
  const { status, stdout, stderr } = spawnSync(program, args, { input, env, encoding: 'utf8' });
  if (status !== 0) throw new Error(stdout + stderr);
  return stdout;
}

/** The chart's objects, by kind and name. */
function render(values = '', ...flags: string[]): Record<string, any> {
  const text = run(HELM, ['template', 'quillgate', CHART, '--values', '-', ...flags], values);
  const objects = parseAllDocuments(text).map((document) => document.toJS());
  return Object.fromEntries(objects.map((it) => [`${it.kind}/${it.metadata.name}`, it]));
}

const WORKLOADS = [
  'Job/quillgate-migrate',
  'Deployment/quillgate-api',
  'Deployment/quillgate-worker',
];
const podsOf = (objects: Record<string, any>) =>
  WORKLOADS.map((name) => objects[name].spec.template.spec);

describe.skipIf(!existsSync(HELM) && !process.env.QGW_TEST_ALL_VALIDATORS)('the Helm chart', () => {
  it("passes helm lint, with its own values and with the manual's", () => {
    for (const values of ['', MANUAL_VALUES]) {
      expect(run(HELM, ['lint', '--strict', CHART, '--values', '-'], values)).toContain(
        '0 chart(s) failed',
      );
    }
  });

  it('runs nothing as root or with a writable image, and migrates first', () => {
    const objects = render();
    for (const pod of podsOf(objects)) {
      expect(pod.securityContext.runAsNonRoot).toBe(true);
      expect(pod.containers[0].securityContext.readOnlyRootFilesystem).toBe(true);
    }
    const { annotations } = objects['Job/quillgate-migrate'].metadata;
    expect(annotations['helm.sh/hook']).toBe('pre-install,pre-upgrade');
    for (const role of ['api', 'worker']) {
      const { labels } = objects[`Deployment/quillgate-${role}`].spec.template.metadata;
      const { selector } = objects[`PodDisruptionBudget/quillgate-${role}`].spec;
      expect(selector.matchLabels['app.kubernetes.io/component']).toBe(role);
      expect(labels).toMatchObject(selector.matchLabels);
    }
  });

  it('passes settings as they were written', () => {
    const [, api] = podsOf(render('settings: {A: "$(B) \\"c\\"", M: 10000000, F: false}'));
    expect(api.containers[0].env.slice(-3)).toEqual([
      { name: 'A', value: '$$(B) "c"' },
      { name: 'F', value: 'false' },
      { name: 'M', value: '10000000' },
    ]);
  });

  it.each([
    'settings: {QGW_TLS_CERT: /tls/tls.crt}',
    'settings: {QGW_TLS_CERT_FILE: /tls/tls.crt}',
    'secret: {keys: [DATABASE_URL, QGW_MASTER_KEY, QGW_TLS_CERT, QGW_TLS_KEY]}',
  ])('probes the API alone by HTTPS with %s', (values) => {
    const [, ...roles] = podsOf(render(values));
    const schemes = roles.map(({ containers }) => containers[0].readinessProbe.httpGet.scheme);
    expect(schemes).toEqual(['HTTPS', 'HTTP']);
  });

  it.each([
    ['workers: {replicas: 3}', /workers/],
    ['settings: {QGW_MASTER_KEY: x}', /QGW_MASTER_KEY/],
    ['worker: {autoscaling: {enabled: true}}', /prometheusUrl/],
    ['podMonitor: {enabled: true}', /QGW_METRICS_TOKEN/],
    [
      '{podMonitor: {enabled: true}, secret: {keys: [DATABASE_URL, QGW_MASTER_KEY, QGW_METRICS_TOKEN, QGW_TLS_CERT]}}',
      /scrapes by HTTP/,
    ],
  ])('refuses %s', (values, message) => {
    expect(() => render(values)).toThrow(message);
  });

  it('stops a role that has no replicas, also with autoscaling', () => {
    const running = render(MANUAL_VALUES);
    expect(running['Deployment/quillgate-worker'].spec.replicas).toBeUndefined();
    expect(Object.keys(running).join()).toMatch(/HorizontalPodAutoscaler.*ScaledObject/);
    const stopped = render(MANUAL_VALUES, '--set', 'api.replicas=0,worker.replicas=0');
    expect(stopped['Deployment/quillgate-worker'].spec.replicas).toBe(0);
    expect(Object.keys(stopped).join()).not.toMatch(/Autoscaler|ScaledObject/);
  });

  it("scales on its own backlog, counted once, and not on a paused signer's", () => {
    const { query } =
      render(MANUAL_VALUES)['ScaledObject/quillgate-worker'].spec.triggers[0].metadata;
    const series = (name: string, pod: string, labels: string, values: string) => ({
      series: `quillgate_${name}{namespace="default",pod="${pod}",${labels}}`,
      values,
    });
    const bulk = 'signer="software",lane="bulk"';
    const expected = (time: string, value: number) => ({
      expr: query,
      eval_time: time,
      exp_samples: [{ labels: '{}', value }],
    });
    const test = {
      interval: '1m',
      input_series: [
        series('waiting_signatures', 'quillgate-api-1', bulk, '4000 4000'),
        series('waiting_signatures', 'quillgate-worker-1', bulk, '4000 4000'),
        series(
          'waiting_signatures',
          'quillgate-api-1',
          'signer="software",lane="interactive"',
          '7 7',
        ),
        series('waiting_signatures', 'quillgate-api-1', 'signer="acme",lane="bulk"', '500 500'),
        series('waiting_signatures', 'other-quillgate-api-1', bulk, '9000 9000'),
        series('signer_paused', 'quillgate-api-1', 'signer="software"', '0 1'),
      ],
      promql_expr_test: [expected('0m', 4007), expected('1m', 0)],
    };
    const file = join(folder.path, 'scaling.json');
    writeFileSync(file, JSON.stringify({ tests: [test] }));
    expect(run('promtool', ['test', 'rules', file])).toContain('SUCCESS');
  });

  it('starts each role from the files of its Secret, and passes its probes', async () => {
    const stack = await startStack({ apis: 0, workers: 0 });
    onTestFinished(() => stack.stop());
    const unset = Object.fromEntries(Object.keys(stack.env).map((name) => [name, undefined]));
    for (const [name, value] of Object.entries(stack.env)) {
      writeFileSync(join(folder.path, name), `${value}\n`);
    }
    const [migrate, api, worker] = podsOf(render(MANUAL_VALUES)).map((pod) => pod.containers[0]);
    const envOf = ({ env, volumeMounts }: any) => {
      const { mountPath } = volumeMounts.find(({ name }: any) => name === 'settings');
      const given = env.map(({ name, value }: any) => [
        name,
        value.replace(mountPath, folder.path),
      ]);
      return { ...unset, ...Object.fromEntries(given) };
    };

    expect(await runCommand(migrate.args, envOf(migrate))).toMatchObject({ code: 0 });
    const started = await Promise.all([
      stack.startApi(envOf(api)),
      stack.startWorker(envOf(worker)),
    ]);
    for (const [index, container] of [api, worker].entries()) {
      for (const probe of ['startupProbe', 'livenessProbe', 'readinessProbe']) {
        expect((await fetch(started[index]!.url + container[probe].httpGet.path)).status).toBe(200);
      }
    }
    const list = ['admin', 'signers', 'list', '--url', started[0].url];
    expect((await runCommand(list, envOf(api))).output).toContain('"capacity": 64');
  });
});
