import assert from 'node:assert/strict';
import { newDocuments } from '../documents.js';
import type { Case } from './case.js';
import { crowdedPdf, newPdf, oftenSignedPdf, SMALL, SMALL_AND_LARGE } from './inputs.js';
import type { Rig } from './rig.js';
import { commandOn, FORMATS, queueing, signing } from './signing-cases.js';

type Format = keyof typeof FORMATS;

const SIGNATURES = { sizes: [20, 200], unit: 'signatures' };
const EXTENDED: Format[] = [
  'pades',
  'cades enveloping',
  'xades enveloped',
  'jades enveloping',
  'asice xades',
];

const signed = async (rig: Rig, file: Buffer, options?: object) =>
  (await signing(rig, file, options)).http();

/** A detached signature goes with its file. */
async function signedAs(rig: Rig, name: Format, size: number) {
  const [options, fileOf] = FORMATS[name];
  const file = fileOf(size);
  const result = await signed(rig, file, options);
  return name.endsWith('detached') ? { file, fields: { signature: result } } : { file: result };
}

async function verifying(rig: Rig, file: Buffer, fields?: object, verdict = 'VALID') {
  const post = await rig.posting(200, '/v1/verifications', [file], fields);
  return { bytes: file.length, http: async () => assert.equal((await post()).verdict, verdict) };
}

export const VERIFYING_CASES: Case[] = [
  ...(Object.keys(FORMATS) as Format[]).map((name): Case => ({
    name: `verify ${name}`,
    sizes: SMALL_AND_LARGE,
    async prepare(rig, size) {
      const { file, fields } = await signedAs(rig, name, size);
      const subject = await verifying(rig, file, fields);
      if (name !== 'pades') return subject;
      const folder = await rig.folderOf([file]);
      const command = () => rig.command('verify', folder);
      return { ...subject, sdk: () => rig.sdk.verify(file), command };
    },
  })),
  {
    name: 'verify a folder',
    sizes: [50],
    unit: 'files',
    async prepare(rig, count) {
      const files = await Promise.all(newDocuments(count, SMALL).map((it) => signed(rig, it)));
      const folder = await rig.folderOf(files);
      return { command: () => rig.command('verify', folder) };
    },
  },
  {
    name: 'verify many objects, signed twice',
    sizes: [5000, 50_000],
    unit: 'objects',
    prepare: async (rig, objects) =>
      verifying(rig, await signed(rig, await signed(rig, crowdedPdf(objects)))),
  },
  {
    name: 'verify many signatures',
    ...SIGNATURES,
    prepare: async (rig, count) => verifying(rig, await oftenSignedPdf(count), {}, 'INDETERMINATE'),
  },
  {
    name: 'report as a PDF',
    ...SIGNATURES,
    sizes: [1, ...SIGNATURES.sizes],
    async prepare(rig, count) {
      const { id } = await rig.sdk.verify(await oftenSignedPdf(count));
      return { http: () => rig.http.call(200, `/v1/verifications/${id}/report`) };
    },
  },
  ...EXTENDED.map((name): Case => ({
    name: `extend ${name} to LTA`,
    sizes: SMALL_AND_LARGE,
    async prepare(rig, size) {
      const { file } = await signedAs(rig, name, size);
      return queueing(rig, '/v1/signature-extensions', [file], { level: 'LTA' });
    },
  })),
  {
    name: 'extend to T',
    async prepare(rig) {
      const file = await signed(rig, newPdf());
      return {
        ...(await queueing(rig, '/v1/signature-extensions', [file], { level: 'T' })),
        sdk: () => rig.sdk.extend(file, { level: 'T' }),
        command: commandOn(rig, [file], 'extend', '--level', 'T'),
      };
    },
  },
];
