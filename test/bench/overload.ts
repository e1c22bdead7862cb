import assert from 'node:assert/strict';
import { request } from 'node:http';
import { type ApiClient, createTenant } from '../support/api-client.js';
import { type Stack, startStack } from '../support/stack.js';
import type { Figure } from './figures.js';
import { type Offer, offer, signingRequest } from './overload-client.js';
import { memoryMibOf } from './meters.js';

const UPLOADS = 20;
const UPLOAD_MIB = 60;

/** JSON, which costs more memory than a form. Answers the status. */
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

async function measure(stack: Stack): Promise<Figure[]> {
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

  await run({ connections: 32, seconds: 15 });
  const peak = (await run({ connections: 32, seconds: 5 })).signed;
  const crowded = (await run({ connections: 200, seconds: 5 })).signed;
  const peakMib = memoryMibOf(pid, 'VmHWM');
  const tenfold = { connections: 4000, perSecond: 10 * peak };
  await run({ ...tenfold, seconds: 5 });
  const flood = await run({ ...tenfold, seconds: 15 });
  const floodMib = memoryMibOf(pid, 'VmHWM');

  const uploader = await createTenant(stack);
  const content = Buffer.alloc(UPLOAD_MIB * 2 ** 20, 'x').toString('base64');
  const body = Buffer.from(JSON.stringify({ content }));
  const uploads = Promise.all(Array.from({ length: UPLOADS }, () => upload(uploader, body)));
  const beside = await run({ ...tenfold, seconds: 20 });
  assert.deepEqual(new Set(await uploads), new Set([201, 503]));

  const share = ({ signed }: typeof flood) => (100 * signed) / peak;
  return [
    { name: 'the peak, with 32 callers', value: peak, unit: '/s' },
    { name: 'with 200 callers and no flood', value: crowded, unit: '/s' },
    { name: 'in the flood', value: flood.signed, unit: '/s' },
    { name: 'offered, to the peak', value: flood.offered / peak, unit: 'times', atLeast: 9.5 },
    { name: 'signed, to the peak', value: share(flood), unit: '%', atLeast: 80 },
    {
      name: "the API's memory, to the peak's",
      value: floodMib / peakMib,
      unit: 'times',
      atMost: 2,
    },
    { name: 'with uploads: signed, to the peak', value: share(beside), unit: '%', atLeast: 80 },
    {
      name: 'with uploads: memory added, to their size',
      value: (100 * (memoryMibOf(pid, 'VmHWM') - floodMib)) / (UPLOADS * UPLOAD_MIB),
      unit: '%',
      atMost: 100,
    },
  ];
}

/** One API process, offered ten times what it can sign, and then large uploads as well. */
export async function measureOverload() {
  const stack = await startStack();
  return measure(stack).finally(() => stack.stop());
}
