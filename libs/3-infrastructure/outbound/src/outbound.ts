import type { OnApplicationShutdown } from '@nestjs/common';
import { Agent, type Dispatcher, request } from 'undici';
import type { AddressRange } from '#config';
import { InvalidField } from '#errors';
import { Deadline } from '#lifecycle';
import { type Reach, reachOf } from './addresses.js';
import { type CallScope, scopeOf } from './call-scope.js';
import { guardedConnector } from './guarded-connector.js';
import { readNameFiles } from './name-files.js';
import { Names } from './names.js';
import { OutboundFailed } from './outbound-failed.js';
import { urlFault } from './url-fault.js';

export const MAX_URL_LENGTH = 2048;
/** Up to this much of an unwanted response is read, so that its connection can be reused. */
const DISCARDED_BYTES = 16_384;

export interface OutboundRequest {
  method: 'GET' | 'POST';
  headers?: Record<string, string>;
  body?: string | Buffer;
  /** Covers the whole call: name lookup, connection, request and response. */
  timeoutMs: number;
  /** A longer response fails the call. With 0, only the status is returned, and no body. */
  maxReplyBytes: number;
  /**
   * Also allows plain HTTP to public addresses, for signed responses: OCSP, CRLs and certificates.
   */
  allowHttp?: boolean;
}

export interface OutboundReply {
  status: number;
  bytes: Buffer;
  etag?: string;
}

export interface OutboundOptions {
  /** Makes no DNS queries, and calls only exempt addresses. */
  offline?: boolean;
  names?: Names;
}

/** The one client for every URL that a customer supplies. It follows no redirect. */
export class Outbound implements OnApplicationShutdown {
  /**
   * One agent for each scope, so that no request reuses a connection that it would not be allowed
   * to open.
   */
  private readonly agents: Record<CallScope, Agent>;
  private readonly offline: boolean;
  private readonly names: Names;

  constructor(
    private readonly exempt: AddressRange[],
    { offline = false, names = new Names(readNameFiles()) }: OutboundOptions = {},
  ) {
    this.offline = offline;
    this.names = names;
    this.agents = {
      'any-allowed': this.agentFor(['public', 'exempt']),
      'exempt-only': this.agentFor(['exempt']),
    };
  }

  /** Refuses a URL that is plainly not allowed. Returns the normalized URL. */
  checkUrl(field: string, url: string): string {
    const fault = urlFault(url, this.exempt, this.names);
    if (fault) throw new InvalidField(field, fault);
    const { href } = new URL(url);
    if (href.length <= MAX_URL_LENGTH) return href;
    throw new InvalidField(
      field,
      `must be at most ${MAX_URL_LENGTH} characters once it is encoded`,
    );
  }

  /** Returns the response, whatever its status. Every failure is an `OutboundFailed`. */
  async request(url: string, options: OutboundRequest): Promise<OutboundReply> {
    const { method, body, timeoutMs, maxReplyBytes } = options;
    const scope = scopeOf(url, { allowHttp: options.allowHttp, offline: this.offline });
    if (!scope) throw new OutboundFailed('address-not-allowed');
    const dispatcher = this.agents[scope];
    const headers = { 'user-agent': 'Quillgate', ...options.headers };
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      // A deadline is needed too, because undici obeys the signal only once it has a connection.
      const reply = await Deadline.in(timeoutMs).race(
        request(url, { dispatcher, method, headers, body, signal }),
        () => {
          throw new OutboundFailed('timeout');
        },
      );
      const [etag] = [reply.headers.etag].flat();
      return { status: reply.statusCode, bytes: await read(reply, maxReplyBytes), etag };
    } catch (error) {
      throw signal.aborted ? new OutboundFailed('timeout') : OutboundFailed.from(error);
    }
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all(Object.values(this.agents).map((agent) => agent.destroy()));
  }

  private agentFor(reaches: Reach[]): Agent {
    const resolve = async (name: string): Promise<string[]> =>
      this.offline ? (this.names.known(name) ?? []) : await this.names.resolve(name);
    return new Agent({
      connect: guardedConnector(resolve, (address) =>
        reaches.includes(reachOf(address, this.exempt)),
      ),
      // Otherwise a server could keep its idle connections open for ten minutes.
      keepAliveMaxTimeout: 4000,
    });
  }
}

async function read({ body }: Dispatcher.ResponseData, maxBytes: number): Promise<Buffer> {
  if (maxBytes === 0) {
    await body.dump({ limit: DISCARDED_BYTES }).catch(() => undefined);
    return Buffer.alloc(0);
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) throw new OutboundFailed('reply-too-large');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
