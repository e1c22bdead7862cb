import assert from 'node:assert/strict';
import { verifyDocument } from '#formats';
import { importPem } from '#pki';
import { type Parties, signInProcess } from '../support/format-signer.js';
import { derOf } from '../support/openssl-cms.js';
import { createTestIdentity } from '../support/openssl-pki.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { type Figure, percentile } from './figures.js';
import { newInvoice } from './invoices.js';
import { ownCpuMsOf } from './peer.js';
import { xadesjsWith, xmlsecIn } from './xml-peers.js';

const BYTES = 5_000_000;
const SCALE = 10;
const ROUNDS = 7;
const ACTIONS = ['sign', 'verify'] as const;

/** They take turns, so that a change in the machine's speed hits all. The first round warms up. */
async function mediansOf<Name extends string>(
  meters: Record<Name, () => number | Promise<number>>,
) {
  const all = Object.entries<() => number | Promise<number>>(meters).map(([name, meter]) => ({
    name,
    meter,
    times: [] as number[],
  }));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const { meter, times } of all) times.push(await meter());
  }
  const medians = all.map(({ name, times }) => [name, percentile(times.slice(1), 50)]);
  return Object.fromEntries(medians) as Record<Name, number>;
}

/** The CPU time of an enveloped signature over large XML, in this process, against its peers. */
export async function measureXml(): Promise<Figure[]> {
  const identity = await createTestIdentity({ keyType: 'rsa' });
  const key = await importPem(identity.privateKeyPem, identity.chainPem, new Date());
  const trustedRoots = [derOf(identity.rootPem)];
  const ours = {
    // This profile uses the enveloped transform, with which xmlsec1 is fastest.
    sign: (file: Buffer) =>
      signInProcess(file, { format: 'xades', profile: 'fatturapa' }, { key } as Parties),
    async verify(document: Buffer) {
      const { verdict } = await verifyDocument({ document }, { trustedRoots, now: new Date() });
      assert.equal(verdict, 'VALID');
    },
  };
  const [small, large] = [newInvoice(BYTES / SCALE), newInvoice(BYTES)];
  const inputs = {
    sign: { small, large },
    verify: { small: await ours.sign(small), large: await ours.sign(large) },
  };

  const folder = await temporaryFolder();
  const xmlsec = xmlsecIn(folder.path, identity);
  const timesOf = (action: (typeof ACTIONS)[number]) =>
    mediansOf({
      // The same bytes in all, so that both sizes bear a like share of the collector's time.
      small: async () =>
        (await ownCpuMsOf(async () => {
          for (let run = 0; run < SCALE; run++) await ours[action](inputs[action].small);
        })) / SCALE,
      large: () => ownCpuMsOf(() => ours[action](inputs[action].large)),
      xmlsec: () => xmlsec(action, inputs.verify.large),
    });
  const times = { sign: await timesOf('sign'), verify: await timesOf('verify') };
  await folder.remove();

  // Last, since collecting its garbage would count as our time. Once, since it takes seconds.
  const peer = await xadesjsWith(identity);
  await peer.verify(await peer.sign(small));
  let signed!: Buffer;
  const peerMs = {
    sign: await ownCpuMsOf(async () => (signed = await peer.sign(large))),
    verify: await ownCpuMsOf(() => peer.verify(signed)),
  };

  return ACTIONS.flatMap((action): Figure[] => {
    const { small, large, xmlsec } = times[action];
    return [
      { name: `${action} 500 KB`, value: small, unit: 'ms' },
      { name: `${action} 5 MB`, value: large, unit: 'ms' },
      { name: '  xmlsec1', value: xmlsec, unit: 'ms' },
      { name: '  xadesjs', value: peerMs[action], unit: 'ms' },
      { name: '  our time to that of xmlsec1', value: large / xmlsec, unit: 'times', atMost: 2 },
      {
        name: "  xadesjs's time to ours",
        value: peerMs[action] / large,
        unit: 'times',
        atLeast: 2,
      },
      { name: '  5 MB to 500 KB', value: large / small, unit: 'times', atMost: 12 },
    ];
  });
}
