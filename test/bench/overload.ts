import assert from 'node:assert/strict';
import { request } from 'node:http';
import { type ApiClient, createTenant } from '../support/api-client.js';
import { type Stack, startStack } from '../support/stack.js';
import type { Figure } from './figures.js';
import { type Offer, offer, signingRequest } from './overload-client.js';
import { memoryMibOf, watchPeakMib } from './meters.js';

export const FLOODS = ['32', '200', 'uploads'];

const UPLOADS = 20;
const UPLOAD_MIB = 60;
/** Bodies are streamed, so it is what eight such signatures may add. */
const MOST_ADDED_MIB = 150;

/** Answers the status. */
function upload({ url, secret }: ApiClient, body: Buffer) {
  const headers = { Authorization: `Bearer ${secret}`, 'Content-Type': 'application/json' };
  return new Promise((resolve, reject) => {
    request(`${url}/v1/documents`, { method: 'POST', headers }, (answer) => {
      resolve(answer.resume().statusCode);
    })
      .on('error', reject)
      .end(body);
  });
}

async function measure(stack: Stack, floods: string[]): Promise<Figure[]> {
  // Windows so wide that only the open calls and the process itself set a limit.
  const limits = { 'sign-key': 1_000_000, 'sign-org': 1_000_000 };
  const tenant = await createTenant(stack, { limits });
  const signing = signingRequest(tenant);
  const { pid } = stack.apis[0]!;
  async function run(plan: Offer) {
    const { counts, sent, seconds } = await offer(tenant, [signing], plan);
    assert.match(Object.keys(counts).join(), /^(200|202|429|503|,)+$/);
    return { signed: (counts[200] ?? 0) / seconds, offered: sent / plan.seconds };
  }

  async function tenfold(name: string, peak: number, seconds: number, onStart?: () => void) {
    const plan = { connections: 4000, perSecond: 10 * peak, seconds, onStart };
    const { signed, offered } = await run(plan);
    return [
      { name: `${name}: offered`, value: offered / peak, unit: 'times', atLeast: 9.5 },
      { name: `${name}: signed`, value: (100 * signed) / peak, unit: '%', atLeast: 80 },
    ] satisfies Figure[];
  }

  await run({ connections: 32, seconds: 15 });
  const usual = (await run({ connections: 32, seconds: 5 })).signed;
  // As many as `sign-concurrent` lets in.
  const highest = (await run({ connections: 200, seconds: 5 })).signed;
  const calmMib = memoryMibOf(pid, 'VmHWM');
  await tenfold('warm-up', usual, 5);
  const figures: Figure[] = [
    { name: 'signed for 32 callers', value: usual, unit: '/s' },
    { name: 'signed for 200 callers', value: highest, unit: '/s' },
  ];
  if (floods.includes('32')) figures.push(...(await tenfold("to 32 callers' rate", usual, 15)));
  if (floods.includes('200')) figures.push(...(await tenfold("to 200 callers' rate", highest, 15)));
  const growth = memoryMibOf(pid, 'VmHWM') / calmMib;
  figures.push({
    name: "the API's memory, to that before",
    value: growth,
    unit: 'times',
    atMost: 2,
  });
  if (!floods.includes('uploads')) return figures;

  const uploader = await createTenant(stack);
  const content = Buffer.alloc(UPLOAD_MIB * 2 ** 20, 'x').toString('base64');
  const body = Buffer.from(JSON.stringify({ content }));
  const added = watchPeakMib(pid);
  let uploads: Promise<unknown>[] = [];
  const beside = await tenfold("with uploads, to 32 callers' rate", usual, 20, () => {
    uploads = Array.from({ length: UPLOADS }, () => upload(uploader, body));
  });
  assert.deepEqual(new Set(await Promise.all(uploads)), new Set([201, 503]));
  return [
    ...figures,
    ...beside,
    { name: 'with uploads: memory added', value: added(), unit: 'MiB', atMost: MOST_ADDED_MIB },
  ];
}

/** One API process, offered ten times what it can sign, and then large uploads as well. */
export async function measureOverload(floods: string[]) {
  const stack = await startStack();
  return measure(stack, floods).finally(() => stack.stop());
}
