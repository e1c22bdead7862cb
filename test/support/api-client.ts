import { randomBytes } from 'node:crypto';
import { expect, vi } from 'vitest';
import { samplePdf } from './sample-pdfs.js';
import type { Stack } from './stack.js';

type Headers = Record<string, string>;

export interface Answer {
  status: number;
  headers: globalThis.Headers;
  /** Parsed, if it is JSON. */
  body: any;
  bytes: Buffer;
}

export const newHash = () => randomBytes(32).toString('hex');

export const ASYNC = { Prefer: 'respond-async' };

/** Plain HTTP with one bearer: no retries, and no opinion on the answer. */
export class ApiClient {
  constructor(
    readonly url: string,
    readonly secret?: string,
  ) {}

  /** The same bearer, on another API process. */
  at(api: { url: string }) {
    return new ApiClient(api.url, this.secret);
  }

  /** A body of bytes, text or FormData goes as it is; any other goes as JSON. */
  async call(
    method: string,
    path: string,
    body?: any,
    headers: Headers = {},
    signal?: AbortSignal,
  ) {
    const isRaw = body instanceof FormData || Buffer.isBuffer(body) || typeof body === 'string';
    const response = await fetch(this.url + path, {
      method,
      signal,
      body: isRaw || body === undefined ? body : JSON.stringify(body),
      headers: {
        ...(this.secret && { Authorization: `Bearer ${this.secret}` }),
        ...(body !== undefined &&
          !(body instanceof FormData) && { 'Content-Type': 'application/json' }),
        ...headers,
      },
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const isJson = bytes.length > 0 && /\bjson/.test(response.headers.get('content-type') ?? '');
    const parsed = isJson ? JSON.parse(bytes.toString()) : undefined;
    return { status: response.status, headers: response.headers, body: parsed, bytes } as Answer;
  }

  get(path: string, headers?: Headers) {
    return this.call('GET', path, undefined, headers);
  }

  post(path: string, body?: unknown, headers?: Headers) {
    return this.call('POST', path, body, headers);
  }

  patch(path: string, body: unknown, headers?: Headers) {
    return this.call('PATCH', path, body, headers);
  }

  delete(path: string, headers?: Headers) {
    return this.call('DELETE', path, undefined, headers);
  }

  /** POSTs, expects a 201, and answers the body. */
  async create(path: string, body: unknown) {
    const answer = await this.post(path, body);
    expect(answer.status, answer.bytes.toString()).toBe(201);
    return answer.body;
  }

  sign(pdf: Buffer = samplePdf(), options: object = {}, headers?: Headers) {
    const document = { content: pdf.toString('base64') };
    return this.post('/v1/signatures', { document, ...options }, headers);
  }

  /** A `raw` signature over a hash, by default a new one. */
  signHash(options: object = {}, headers?: Headers, hash = newHash()) {
    return this.post('/v1/signatures', { document: { hash }, format: 'raw', ...options }, headers);
  }

  /** A client with a new key of the same workspace. */
  async withNewKey(settings: object = {}) {
    const { id, secret } = await this.create('/v1/api-keys', { name: 'Test key', ...settings });
    return Object.assign(new ApiClient(this.url, secret), { apiKeyId: id as string });
  }

  async download(id: string) {
    const answer = await this.get(`/v1/signatures/${id}/content`);
    expect(answer.status, answer.body?.message).toBe(200);
    return answer.bytes;
  }

  /** Polls until the signature has ended, and answers it. */
  ended(id: string, timeout = 30_000): Promise<any> {
    return vi.waitFor(
      async () => {
        const { body } = await this.get(`/v1/signatures/${id}`);
        expect(body.status).toMatch(/DONE|ERROR/);
        return body;
      },
      { timeout, interval: 50 },
    );
  }
}

export function form(parts: Record<string, string | File | (string | File)[]>) {
  const data = new FormData();
  for (const [name, values] of Object.entries(parts)) {
    for (const value of [values].flat()) data.append(name, value);
  }
  return data;
}

export function operatorOf(stack: Stack) {
  return new ApiClient(stack.apis[0]!.url, stack.adminToken);
}

export interface TenantOptions {
  tier?: string;
  limits?: Record<string, number>;
  /** The body of its first credential, or `null` for none. */
  credential?: object | null;
}

export type Tenant = Awaited<ReturnType<typeof createTenant>>;

/** A new organization, as a client with its admin key. */
export async function createTenant(stack: Stack, options: TenantOptions = {}) {
  const { tier = 'platform', limits, credential = { kind: 'sandbox', keyType: 'ec' } } = options;
  const organization = await operatorOf(stack).create('/admin/v1/organizations', {
    name: 'Test organization',
    tier,
    limits,
  });
  const client = new ApiClient(stack.apis[0]!.url, organization.apiKey.secret);
  return Object.assign(client, {
    organizationId: organization.id as string,
    workspaceId: organization.workspaceId as string,
    apiKeyId: organization.apiKey.id as string,
    credential: credential && (await client.create('/v1/credentials', credential)),
  });
}
