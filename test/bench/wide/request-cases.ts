import assert from 'node:assert/strict';
import { join } from 'node:path';
import { readdir } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  completeAs,
  createRequest,
  fieldAt,
  holderOf,
  inline,
  linkOf,
  REQUESTS,
  signer,
} from '../../support/signing-request-rig.js';
import type { Case } from './case.js';
import { newPdf, pagedPdf, SMALL_AND_LARGE } from './inputs.js';
import type { Rig } from './rig.js';

const POLL_MS = 10;

const read = async ({ http }: Rig, id: string) =>
  JSON.parse(String(await http.call(200, `${REQUESTS}/${id}`)));

/** Sent to `signers` people. The link is the first one's. */
export async function sent(rig: Rig, pdf: Buffer, signers = 1) {
  const recipients = Array.from({ length: signers }, (_, at) => signer(at));
  const request = await createRequest(rig.tenant, { documents: [inline(pdf)], recipients });
  const link = await linkOf(rig.tenant, request);
  return { id: request.id as string, link, holder: holderOf(link, rig.tenant) };
}

/** From the first signer's completion until the request is as wanted. */
function completing(name: string, signers: number, isDone: (request: any) => unknown): Case {
  return {
    name,
    sizes: SMALL_AND_LARGE,
    prepare: (rig, bytes) => ({
      bytes,
      http: {
        async make() {
          const { id, holder } = await sent(rig, newPdf(bytes), signers);
          return async () => {
            assert.equal((await completeAs(holder)).status, 200);
            while (!isDone(await read(rig, id))) await sleep(POLL_MS);
          };
        },
      },
    }),
  };
}

export const REQUEST_CASES: Case[] = [
  {
    name: 'request: create and send',
    sizes: SMALL_AND_LARGE,
    async prepare(rig, bytes) {
      const content = newPdf(bytes);
      const fields = { name: 'Lease', recipients: [signer()] as any };
      const folder = await rig.folderOf([content]);
      const path = join(folder, (await readdir(folder))[0]!);
      return {
        bytes,
        http: await rig.posting(201, REQUESTS, [content], fields),
        sdk: () => rig.sdk.signingRequests.create({ ...fields, documents: [{ content }] }),
        command: () =>
          rig.command('request', path, '--to', 'a@example.com', '--no-mail', '--no-wait'),
      };
    },
  },
  {
    name: 'request: create with many fields',
    sizes: [5, 50],
    unit: 'signers',
    async prepare(rig, count) {
      const fieldsOn = (page: number) =>
        ['signature', 'initials', 'text', 'date'].map((type, row) => fieldAt(row, type, { page }));
      const recipients = Array.from({ length: count }, (_, at) =>
        signer(at, { fields: fieldsOn(at + 1) }),
      );
      const fields = { name: 'Lease', recipients };
      return { http: await rig.posting(201, REQUESTS, [pagedPdf(count)], fields) };
    },
  },
  {
    name: 'request: send a draft',
    prepare: (rig) => ({
      http: {
        async make() {
          const { id } = await createRequest(rig.tenant, { draft: true });
          return () => rig.http.call(200, `${REQUESTS}/${id}/send`, '{}');
        },
      },
    }),
  },
  {
    name: 'request: open, with its file',
    sizes: SMALL_AND_LARGE,
    async prepare(rig, bytes) {
      const { holder } = await sent(rig, newPdf(bytes));
      const headers = { Authorization: `Bearer ${holder.secret}` };
      const get = (path: string) => rig.http.call(200, path, undefined, headers);
      const http = async () =>
        get(JSON.parse(String(await get('/signing/v1/session'))).documents[0].url);
      return { bytes, http };
    },
  },
  completing('request: complete, until signed', 2, (it) => it.recipients[0].status === 'SIGNED'),
  completing('request: complete, until the evidence', 1, (it) => it.evidence),
];
