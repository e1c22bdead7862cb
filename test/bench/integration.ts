import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { Pool } from 'undici';
import { freeBytes } from '#data';
import type { ApiClient } from '../support/api-client.js';

/** Limits that are checked on every call, as any are, and never reached. */
export const ROOMY_LIMITS = Object.fromEntries(
  ['sign', 'bulk', 'read', 'write'].flatMap((name) => [
    [`${name}-key`, 1_000_000],
    [`${name}-org`, 1_000_000],
  ]),
);

const BOUNDARY = '------------------------d74496d66958873e';

function asJson(file: Buffer, options?: object) {
  const fields = options ? JSON.stringify(options).slice(1, -1) : '';
  return `{${fields && `${fields},`}"document":{"content":"${file.toString('base64')}"}}`;
}

/**
 * A customer's program, calling as the docs tell it to. It uses undici's own interface, since
 * `fetch` costs as much as the API's part of a signature and shares the cores with it.
 */
export class Integration {
  private readonly pool: Pool;

  constructor(private readonly client: ApiClient) {
    this.pool = new Pool(client.url);
  }

  /** Answers the signed file. */
  async signAsJson(file: Buffer, options?: object) {
    const answer = await this.call(200, '/v1/signatures?include=content', asJson(file, options));
    return Buffer.from(JSON.parse(answer.toString()).result.content, 'base64');
  }

  /** Answers the signed file. */
  async signAsForm(pdf: Buffer) {
    const head = `--${BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="scan.pdf"`;
    const parts = [Buffer.from(`${head}\r\n\r\n`), pdf, Buffer.from(`\r\n--${BOUNDARY}--\r\n`)];
    const body = Buffer.concat(parts);
    const file = await this.call(200, '/v1/signatures', body, {
      'Content-Type': `multipart/form-data; boundary=${BOUNDARY}`,
      Accept: 'application/pdf',
    });
    freeBytes(body);
    return file;
  }

  /** Waits until every document is signed, and answers the signatures' ids. */
  async signBatch(pdfs: Buffer[]): Promise<string[]> {
    const documents = pdfs.map((pdf) => `{"content":"${pdf.toString('base64')}"}`);
    const accepted = await this.call(
      202,
      '/v1/signature-batches',
      `{"documents":[${documents.join()}]}`,
    );
    let batch = JSON.parse(accepted.toString());
    while (batch.status !== 'DONE') {
      const path = `/v1/signature-batches/${batch.id}`;
      batch = JSON.parse((await this.call(200, path, undefined, { Prefer: 'wait=25' })).toString());
    }
    assert.equal(batch.done, pdfs.length);
    return batch.signatureIds;
  }

  async verify(file: Buffer) {
    return JSON.parse((await this.call(200, '/v1/verifications', asJson(file))).toString());
  }

  download(id: string) {
    return this.call(200, `/v1/signatures/${id}/content`);
  }

  close() {
    return this.pool.close();
  }

  async call(status: number, path: string, body?: string | Buffer, headers = {}) {
    const answer = await this.pool.request({
      path,
      body,
      method: body ? 'POST' : 'GET',
      headers: {
        Authorization: `Bearer ${this.client.secret}`,
        ...(body && { 'Content-Type': 'application/json', 'Idempotency-Key': randomUUID() }),
        ...headers,
      },
    });
    const bytes = Buffer.from(await answer.body.arrayBuffer());
    if (answer.statusCode !== status) assert.fail(`${answer.statusCode} ${bytes.toString()}`);
    return bytes;
  }
}

/** Has so many callers repeat a call for so long. Answers how many calls they made. */
export async function repeatFor(
  seconds: number,
  callers: number,
  call: (caller: number) => Promise<unknown>,
) {
  const end = performance.now() + seconds * 1000;
  let calls = 0;
  const caller = async (_: unknown, number: number) => {
    for (; performance.now() < end; calls++) await call(number);
  };
  await Promise.all(Array.from({ length: callers }, caller));
  return calls;
}
