import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { type ApiClient, createTenant } from '../support/api-client.js';
import { type Stack, startStack } from '../support/stack.js';
import { type Figure, percentile } from './figures.js';
import { ROOMY_LIMITS } from './integration.js';
import { cpuMeter } from './meters.js';
import { offer, readingRequest, signingRequest } from './overload-client.js';

const CORES = availableParallelism();
const CONNECTIONS = Math.min(200, 32 * CORES);
const ROUNDS = 3;

async function measure(stack: Stack, seconds: number): Promise<Figure[]> {
  const one = await stack.startApi();
  const auto = await stack.startApi({ QGW_API_PROCESSES: 'auto' });
  const tenant = await createTenant(stack, { limits: ROOMY_LIMITS });
  const metered = await cpuMeter(stack);

  async function round(client: ApiClient, request: Buffer) {
    const plan = { connections: CONNECTIONS, seconds };
    const { result, parts } = await metered(() => offer(client, [request], plan));
    assert.deepEqual(result.counts, { 200: result.sent });
    return { rate: result.sent / result.seconds, cores: parts.api / 1000 / result.seconds };
  }

  async function compare(name: string, request: Buffer): Promise<Figure[]> {
    const rounds: Awaited<ReturnType<typeof round>>[][] = [[], []];
    for (let count = 0; count <= ROUNDS; count++) {
      for (const [side, api] of [one, auto].entries()) {
        rounds[side]!.push(await round(tenant.at(api), request));
      }
    }
    const [alone, together] = rounds.map(([_warmUp, ...counted]) => {
      const medianOf = (key: 'rate' | 'cores') =>
        percentile(
          counted.map((each) => each[key]),
          50,
        );
      return { rate: medianOf('rate'), cores: medianOf('cores') };
    });
    return [
      { name: `${name}: one process`, value: alone!.rate, unit: '/s' },
      { name: `${name}: one process uses`, value: alone!.cores, unit: 'cores' },
      { name: `${name}: ${CORES} processes`, value: together!.rate, unit: '/s' },
      { name: `${name}: ${CORES} processes use`, value: together!.cores, unit: 'cores' },
      { name: `${name}: to one process`, value: together!.rate / alone!.rate, unit: 'times' },
    ];
  }

  return [
    ...(await compare('reads', readingRequest(tenant))),
    ...(await compare('signatures', signingRequest(tenant))),
  ];
}

/** What one `quillgate api` answers with a process on each core, and with one in all. */
export async function measureApiCores(seconds: number) {
  const stack = await startStack({ apis: 0 });
  return measure(stack, seconds).finally(() => stack.stop());
}
