import { unescape } from 'node:querystring';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Agent, request } from 'undici';
import { Config } from '#config';
import { SandboxCa } from '#credentials';
import { answerTimestampRequest, MAX_TIMESTAMP_SIZE, requestTimestamp, type Timestamp } from '#pki';

const TIMEOUT_MS = 10_000;

/** The operator's RFC 3161 authority, or under `quillgate dev` the sandbox's. */
@Injectable()
export class TimestampAuthority implements OnApplicationShutdown {
  /** The address guard is not used, since the operator chose this URL. */
  private readonly dispatcher = new Agent({
    connectTimeout: TIMEOUT_MS,
    maxResponseSize: MAX_TIMESTAMP_SIZE,
  });

  constructor(
    private readonly config: Config,
    private readonly sandbox: SandboxCa,
  ) {}

  get exists(): boolean {
    return this.config.timestampUrl !== undefined || this.config.sandbox;
  }

  stamp(digest: Buffer): Promise<Timestamp> {
    return requestTimestamp(digest, async (query) => {
      const { timestampUrl, sandbox } = this.config;
      if (timestampUrl) return this.post(new URL(timestampUrl), query);
      if (!sandbox) throw new Error('QGW_TSA_URL is not set for this worker.');
      return answerTimestampRequest(await this.sandbox.timestampKey(), query);
    });
  }

  async onApplicationShutdown(): Promise<void> {
    await this.dispatcher.destroy();
  }

  private async post(url: URL, query: Buffer): Promise<Buffer> {
    const login = Buffer.from(unescape(`${url.username}:${url.password}`)).toString('base64');
    const { statusCode, body } = await request(url.origin + url.pathname + url.search, {
      dispatcher: this.dispatcher,
      method: 'POST',
      headers: {
        'content-type': 'application/timestamp-query',
        ...((url.username || url.password) && { authorization: `Basic ${login}` }),
      },
      body: query,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const reply = Buffer.from(await body.arrayBuffer());
    if (statusCode !== 200) throw new Error(`It answered with status ${statusCode}.`);
    return reply;
  }
}
