import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import type { SignOptions } from '#client';
import { damage } from '../../support/damaged-pdfs.js';
import { LEFT_TO_RIGHT, RIGHT_TO_LEFT } from '../../support/script-samples.js';
import { newDocuments } from '../documents.js';
import { newInvoice } from '../invoices.js';
import type { Case } from './case.js';
import * as inputs from './inputs.js';
import { newPdf, SMALL, SMALL_AND_LARGE } from './inputs.js';
import type { Rig } from './rig.js';
import { MB, type Subject } from './subject.js';

const BOX = { x: 20, y: 20, width: 200, height: 60 };
const PAGES = { sizes: [200, 2000], unit: 'pages' };
const OBJECTS = { sizes: [5000, 50_000], unit: 'objects' };

/** By name, each with its options and a file to sign. */
export const FORMATS = {
  pades: [{}, newPdf],
  'cades detached': [{ format: 'cades' }, newPdf],
  'cades enveloping': [{ format: 'cades', packaging: 'enveloping' }, newPdf],
  'xades enveloped': [{ format: 'xades' }, newInvoice],
  'xades enveloping': [{ format: 'xades', packaging: 'enveloping' }, newPdf],
  'xades detached': [{ format: 'xades', packaging: 'detached' }, newPdf],
  'jades enveloping': [{ format: 'jades' }, newPdf],
  'jades detached': [{ format: 'jades', packaging: 'detached' }, newPdf],
  'asice xades': [{ format: 'asice' }, newPdf],
  'asics cades': [{ format: 'asics', signatureFormat: 'cades' }, newPdf],
} satisfies Record<string, [SignOptions, (size: number) => Buffer]>;

/** Posts a form to the queue, and then fetches the result. */
export async function queueing(rig: Rig, path: string, files: Buffer[], fields: object = {}) {
  const post = await rig.posting(200, path, files, fields);
  const http = async () => rig.http.download((await post()).id);
  return { http, bytes: files.reduce((sum, file) => sum + file.length, 0) };
}

export const signing = (rig: Rig, file: Buffer, options?: SignOptions) =>
  queueing(rig, '/v1/signatures', [file], options);

/** A command that gets a new folder of the files each time, and one to write to. */
export function commandOn(rig: Rig, files: Buffer[], ...args: string[]): Subject['command'] {
  return {
    async make() {
      const folder = await rig.folderOf(files);
      return () => rig.command(...args, folder, '--out', rig.newPath());
    },
  };
}

const stamping = (name: string, text: string): Case => ({
  name: `sign visibly, ${name}`,
  prepare: (rig) => signing(rig, newPdf(), { appearance: { ...BOX, text } }),
});

async function batchOf(rig: Rig, files: Buffer[]) {
  const post = await rig.posting(202, '/v1/signature-batches', files);
  return async (): Promise<string> => {
    const path = `/v1/signature-batches/${(await post()).id}`;
    const batch = JSON.parse(
      String(await rig.http.call(200, path, undefined, { Prefer: 'wait=25' })),
    );
    assert.equal(batch.done, files.length);
    return batch.id;
  };
}

const zipOf = (rig: Rig, id: string) => rig.http.call(200, `/v1/signature-batches/${id}/content`);

export const SIGNING_CASES: Case[] = [
  {
    name: 'sign pades',
    sizes: SMALL_AND_LARGE,
    async prepare(rig, size) {
      const pdf = newPdf(size);
      const command = commandOn(rig, [pdf], 'sign');
      return { ...(await signing(rig, pdf)), sdk: () => rig.sdk.sign(pdf), command };
    },
  },
  {
    name: 'sign pades, as base64',
    sizes: SMALL_AND_LARGE,
    prepare(rig, bytes) {
      const pdf = newPdf(bytes);
      return { bytes, http: () => rig.http.signAsJson(pdf) };
    },
  },
  ...Object.entries(FORMATS)
    .slice(1)
    .map(([name, [options, fileOf]]): Case => ({
      name: `sign ${name}`,
      sizes: SMALL_AND_LARGE,
      prepare: (rig, size) => signing(rig, fileOf(size), options),
    })),
  {
    name: 'sign asice of many files',
    sizes: [10, 100],
    unit: 'files',
    prepare: (rig, files) =>
      queueing(rig, '/v1/signatures', newDocuments(files, SMALL), { format: 'asice' }),
  },
  {
    name: 'sign a raw digest',
    prepare(rig) {
      const document = { hash: createHash('sha256').update(newPdf()).digest('hex') };
      const body = JSON.stringify({ document, format: 'raw' });
      return {
        bytes: SMALL,
        http: () => rig.http.call(200, '/v1/signatures', body),
        sdk: () => rig.sdk.sign(document, { format: 'raw' }),
      };
    },
  },
  {
    name: 'sign an encrypted PDF',
    sizes: SMALL_AND_LARGE,
    prepare: async (rig, size) =>
      signing(rig, await inputs.encrypted(newPdf(size), 'open'), { documentPassword: 'open' }),
  },
  {
    name: 'sign a damaged PDF',
    sizes: SMALL_AND_LARGE,
    prepare: (rig, size) => signing(rig, damage(newPdf(size), { kind: 'no table', pick: 0 })),
  },
  {
    name: 'sign a damaged PDF of many objects',
    ...OBJECTS,
    prepare: (rig, size) =>
      signing(rig, damage(inputs.crowdedPdf(size), { kind: 'no startxref', pick: 0 })),
  },
  {
    name: 'sign many objects',
    ...OBJECTS,
    prepare: (rig, objects) => signing(rig, inputs.crowdedPdf(objects)),
  },
  {
    name: 'sign many objects, in streams',
    ...OBJECTS,
    prepare: async (rig, objects) =>
      signing(rig, await inputs.inObjectStreams(inputs.crowdedPdf(objects))),
  },
  {
    name: 'sign after many signatures',
    sizes: [20, 200],
    unit: 'signatures',
    prepare: async (rig, signatures) => signing(rig, await inputs.oftenSignedPdf(signatures)),
  },
  {
    name: 'sign visibly, on the last page',
    ...PAGES,
    prepare: (rig, pages) =>
      signing(rig, inputs.pagedPdf(pages), { appearance: { ...BOX, page: -1 } }),
  },
  {
    name: 'sign visibly, at an anchor on the last page',
    sizes: [20, 200],
    unit: 'pages',
    prepare: (rig, pages) =>
      signing(rig, inputs.pagedPdf(pages), {
        appearance: { ...BOX, anchor: { text: 'lease', occurrence: pages } },
      }),
  },
  stamping('Latin', LEFT_TO_RIGHT.Latin),
  stamping('Japanese', LEFT_TO_RIGHT.Japanese),
  stamping('Devanagari', LEFT_TO_RIGHT.Devanagari),
  stamping('Arabic', RIGHT_TO_LEFT.Arabic),
  {
    name: 'upload',
    sizes: [SMALL, 20 * MB],
    async prepare(rig, bytes) {
      const content = newPdf(bytes);
      const http = await rig.posting(201, '/v1/documents', [content]);
      return { bytes, http, sdk: () => rig.sdk.documents.create({ content }) };
    },
  },
  {
    name: 'download an upload',
    sizes: [SMALL, 20 * MB],
    async prepare(rig, bytes) {
      const { id } = await rig.sdk.documents.create({ content: newPdf(bytes) });
      const http = () => rig.http.call(200, `/v1/documents/${id}/content`);
      return { bytes, http, sdk: () => rig.sdk.documents.download(id, rig.newPath()) };
    },
  },
  {
    name: 'batch, with its files',
    sizes: [5, 50],
    unit: 'files',
    async prepare(rig, count) {
      const files = newDocuments(count, SMALL);
      const sign = await batchOf(rig, files);
      const { batches } = rig.sdk;
      return {
        http: async () => zipOf(rig, await sign()),
        sdk: async () => batches.download(await batches.create(files), rig.newPath()),
        command: commandOn(rig, files, 'sign'),
      };
    },
  },
  {
    name: 'sign a folder',
    sizes: [500],
    unit: 'files',
    prepare: (rig, count) => ({ command: commandOn(rig, newDocuments(count, SMALL), 'sign') }),
  },
  {
    name: "download a batch's ZIP",
    sizes: [5, 50],
    unit: 'files',
    async prepare(rig, count) {
      const id = await (await batchOf(rig, newDocuments(count, SMALL)))();
      const command = () => rig.command('download', id, '--out', rig.newPath());
      return { http: () => zipOf(rig, id), command };
    },
  },
];
