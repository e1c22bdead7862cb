import { AwsV4Signer } from 'aws4fetch';
import { Agent, request } from 'undici';
import type { Config } from '#config';
import { sha256 } from '#data';
import { StoreFailed } from './content-store.js';

const SILENCE_MS = 5000;

interface Call {
  method: 'GET' | 'PUT' | 'DELETE';
  body?: Buffer;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** The three calls of the S3 protocol that the service needs. */
export class S3Client {
  private readonly signingKeys = new Map<string, ArrayBuffer>();
  private readonly dispatcher = new Agent({ connectTimeout: SILENCE_MS });

  constructor(private readonly config: NonNullable<Config['bucket']>) {}

  async put(key: string, body: Buffer, signal?: AbortSignal): Promise<void> {
    // The store refuses a body that arrives changed.
    const headers = { 'X-Amz-Content-Sha256': (await sha256(body)).toString('hex') };
    await this.call(key, { method: 'PUT', body, headers, signal });
  }

  /** Null if there is no such object. */
  async get(key: string, offset: number, length: number): Promise<Buffer | null> {
    const headers = { Range: `bytes=${offset}-${offset + length - 1}` };
    return this.call(key, { method: 'GET', headers }).catch(unlessMissing);
  }

  async delete(key: string): Promise<void> {
    await this.call(key, { method: 'DELETE' }).catch(unlessMissing);
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  /** Tries twice within one time limit, because even a healthy store fails an occasional call. */
  private async call(key: string, call: Call): Promise<Buffer> {
    const timed = { ...call, signal: call.signal ?? AbortSignal.timeout(SILENCE_MS) };
    return this.send(key, timed).catch((error: unknown) => {
      if (((error as StoreFailed).status ?? 500) < 500) throw error;
      return this.send(key, timed);
    });
  }

  private async send(key: string, { method, body, headers, signal }: Call): Promise<Buffer> {
    const signed = await new AwsV4Signer({
      ...this.config,
      url: `${this.config.url}/${key}`,
      service: 's3',
      cache: this.signingKeys,
      method,
      headers,
    }).sign();
    const { dispatcher } = this;
    const options = {
      method,
      body,
      signal,
      dispatcher,
      headers: Object.fromEntries(signed.headers),
    };
    const { status, bytes } = await request(signed.url, options)
      .then(async (answer) => ({
        status: answer.statusCode,
        bytes: Buffer.from(await answer.body.arrayBuffer()),
      }))
      .catch((error: unknown) => {
        const { code, name } = error as NodeJS.ErrnoException;
        throw new StoreFailed(typeof code === 'string' ? code : name);
      });
    if (status < 300) return bytes;
    throw new StoreFailed(/<Code>(\w+)</.exec(bytes.toString())?.[1] ?? 'Error', status);
  }
}

function unlessMissing(error: unknown): null {
  if (error instanceof StoreFailed && error.code === 'NoSuchKey') return null;
  throw error;
}
