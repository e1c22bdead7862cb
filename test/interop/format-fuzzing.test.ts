import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { isRejection, verifyDocument } from '#formats';
import { importPem, requestTimestamp } from '#pki';
import { escapeXml, Transform } from '#xml';
import { formatCorpus } from '../support/format-corpus.js';
import { type Parties, signInProcess, type SignOptions } from '../support/format-signer.js';
import { anyXPath, type Dice, mutatedBer, mutatedXml, pick } from '../support/mutations.js';
import { derOf } from '../support/openssl-cms.js';
import { httpSources, RevocationStandIn } from '../support/openssl-revocation.js';
import { opensslTimestampReply, TIMESTAMPING } from '../support/openssl-tsa.js';

/** Set it to some thousands after a change to a parser. */
const RUNS = Number(process.env.QGW_TEST_FUZZ_RUNS ?? 40);
const TIMEOUT_MS = 60_000 + 500 * RUNS;
const ORDER = Buffer.from('<o:order xmlns:o="urn:o"><sum Id="p" unit="EUR">100</sum></o:order>');

let ca: RevocationStandIn;
let parties: Parties;

beforeAll(async () => {
  ca = await RevocationStandIn.start();
  const authority = await ca.issue({ keyType: 'ec', extensions: TIMESTAMPING, sources: ['crl'] });
  const { privateKeyPem, chainPem } = await ca.issue({ keyType: 'ec' });
  parties = {
    key: await importPem(privateKeyPem, chainPem, new Date()),
    timestamp: (digest) => requestTimestamp(digest, (it) => opensslTimestampReply(authority, it)),
    sources: httpSources,
  };
});
afterAll(() => ca?.stop());

const verify = (document: Buffer) =>
  verifyDocument(
    { document },
    { trustedRoots: [derOf(ca.rootPem)], now: new Date(), includeContent: true },
  );

/** Any other error would reach the client as a 500. */
function unlessRefused(error: unknown): undefined {
  if (!isRejection(error)) throw error;
}

/** Each changed file is verified and signed again. `signed` is its only content that may be valid. */
function fuzz(options: SignOptions, signed: Buffer | undefined, make: (dice: Dice) => Buffer) {
  const rolls = fc.noShrink(fc.noBias(fc.infiniteStream(fc.nat())));
  const property = fc.asyncProperty(rolls, async (numbers) => {
    const file = make((sides) => numbers.next().value % sides);
    const report = await verify(file).catch(unlessRefused);
    if (report?.verdict === 'VALID') expect(report.contents).toMatchObject([{ content: signed }]);
    await signInProcess(file, options, parties).catch(unlessRefused);
  });
  return fc.assert(property, { seed: 19, numRuns: RUNS });
}

it.each([
  ['cades', 'enveloping', mutatedBer],
  ['xades', 'enveloping', mutatedXml],
  ['xades', 'enveloped', mutatedXml],
] as const)(
  'answers any changed %s file with a report or a refusal: %s',
  async (format, packaging, mutated) => {
    const own = await signInProcess(ORDER, { format, packaging, level: 'LTA' }, parties);
    expect(await verify(own)).toMatchObject({ verdict: 'VALID', contents: [{ content: ORDER }] });
    const others = formatCorpus(format)
      .filter(({ traits }) => !traits.includes('base64'))
      .map(({ read }) => read());
    await fuzz({ format, packaging }, ORDER, (dice) =>
      mutated(others.length > 0 && dice(2) ? pick(dice, others) : own, dice),
    );
  },
  TIMEOUT_MS,
);

it(
  'answers any XPath with a report or a refusal, and is sound afterwards',
  async () => {
    const own = await signInProcess(ORDER, { format: 'xades' }, parties);
    const transformOf = (dice: Dice) => {
      const path = () => escapeXml(anyXPath(dice));
      const step = () =>
        `<XPath xmlns="${Transform.filter2}" Filter="${pick(dice, ['intersect', 'subtract', 'union'])}">${path()}</XPath>`;
      return dice(2)
        ? `<ds:Transform Algorithm="${Transform.xpath}"><ds:XPath>${path()}</ds:XPath></ds:Transform>`
        : `<ds:Transform Algorithm="${Transform.filter2}">${step()}${dice(2) ? step() : ''}</ds:Transform>`;
    };
    await fuzz({ format: 'xades' }, undefined, (dice) =>
      Buffer.from(String(own).replace('<ds:Transforms>', (start) => start + transformOf(dice))),
    );
    expect((await verify(own)).signatures).toMatchObject([{ intact: true }]);
  },
  TIMEOUT_MS,
);
