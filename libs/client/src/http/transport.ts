import { randomUUID } from 'node:crypto';
import { ROUTES, type Routes } from '../api-types.js';
import { ConnectionFailed, NotFound, QuillgateError, SaveUnconfirmed } from '../errors.js';
import { rememberEtag } from '../etags.js';
import type { CallOptions, ClientOptions } from '../options.js';
import { jsonOf, refusalOf } from './answers.js';
import type { Body } from './body.js';
import { Deadline } from './deadline.js';
import { type Answer, exchange, type Outgoing } from './exchange.js';
import { documentsBody } from './form-body.js';
import { jsonBody } from './json-body.js';
import { Pacer } from './pacer.js';
import {
  type Failure,
  mayHaveActed,
  mayPassLater,
  retryAfterMs,
  retryDelayMs,
} from './retry-rules.js';
import { ServiceAddress } from './service-address.js';

const DEFAULT_TIMEOUT_MS = 30_000;
const DEFAULT_DEADLINE_MS = 5 * 60_000;
/** Short, since the pacer learns the rate limits only from a response. */
const HOLD_SECONDS = 2;
/** Without an `Idempotency-Key`, any other POST would create or send something again. */
const REPEATABLE = /^(?!POST )|\/(cancel|link)$/;
const CARRIES_DOCUMENTS =
  /^POST \/v1\/(signatures|signature-(batches|extensions)|documents|verifications)$/;
const SAVES_SIGNING_REQUEST = /^\w+ \/v1\/signing-request(s|-templates)(\/\{id\})?$/;

export type Route = keyof Routes;

export interface RouteFacts {
  /** Which of the key's limits it counts against. */
  class: string;
  body?: boolean;
  /** It takes an `Idempotency-Key`. */
  keyed?: boolean;
  /** The response is a file. */
  file?: boolean;
}

export interface Request<R extends Route> {
  /** The path's ids, then the body. */
  args: Routes[R]['args'];
  query?: Routes[R]['query'];
  headers?: Record<string, string>;
  idempotencyKey?: string;
  receive?: Outgoing['receive'];
}

export interface Reply<Value> {
  value: Value;
  retryAfterMs: number;
}

/** Sends requests with pacing, idempotency keys, and retries where those are safe. */
export class Transport {
  /** The headers that have the service hold a read until the signature or batch has ended. */
  readonly holding: Record<string, string>;
  private readonly address: ServiceAddress;
  private readonly pacers = new Map<string, Pacer>();
  private readonly timeoutMs: number;
  private readonly deadlineMs: number;
  private readonly onRetry: ClientOptions['onRetry'];

  constructor(options: ClientOptions) {
    this.address = new ServiceAddress(options);
    this.timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    this.deadlineMs = options.deadlineMs ?? DEFAULT_DEADLINE_MS;
    this.onRetry = options.onRetry;
    const seconds = Math.min(HOLD_SECONDS, Math.floor(this.timeoutMs / 2000));
    this.holding = { Prefer: `wait=${seconds}` };
  }

  async within<T>(options: CallOptions, work: (deadline: Deadline) => Promise<T>): Promise<T> {
    const deadline = new Deadline(options.deadlineMs ?? this.deadlineMs, options.signal);
    try {
      return await work(deadline);
    } finally {
      deadline.close();
    }
  }

  async send<R extends Route>(
    route: R,
    { args, query, headers, idempotencyKey, receive }: Request<R>,
    deadline: Deadline,
  ): Promise<Reply<Routes[R]['answer']>> {
    const facts: RouteFacts = ROUTES[route];
    const [method, path] = route.split(' ') as [string, string];
    const key = facts.keyed ? (idempotencyKey ?? randomUUID()) : undefined;
    const outgoing = {
      method,
      url: this.address.urlOf(path, args, query as object),
      headers: {
        ...this.address.headers(),
        ...headers,
        ...(key !== undefined && { 'Idempotency-Key': key }),
      },
      body: facts.body ? bodyOf(route, (args.at(-1) ?? {}) as Record<string, unknown>) : undefined,
      receive,
    };
    const isRepeatable = facts.keyed ?? REPEATABLE.test(route);
    try {
      const answer = await this.persist(outgoing, facts.class, isRepeatable, deadline);
      const value = answer && (facts.file ? answer.bytes : jsonOf(answer));
      rememberEtag(value, answer?.headers.etag);
      return { value: value as Routes[R]['answer'], retryAfterMs: retryAfterMs(answer) };
    } catch (error) {
      if (error instanceof QuillgateError) error.idempotencyKey = key;
      throw error;
    }
  }

  /** Returns nothing for a DELETE that succeeded but whose response was lost. */
  private async persist(
    outgoing: Outgoing,
    requestClass: string,
    isRepeatable: boolean,
    deadline: Deadline,
  ): Promise<Answer | undefined> {
    let isInDoubt = false;
    for (let attempt = 1; ; attempt++) {
      const outcome = await this.attempt(outgoing, requestClass, deadline.signal);
      deadline.failure = 'error' in outcome ? outcome.error : undefined;
      if (!('error' in outcome)) return outcome;

      const { error, answer } = outcome;
      if (isInDoubt && outgoing.method === 'DELETE' && error instanceof NotFound) return undefined;
      if (isInDoubt && answer?.status === 412) throw new SaveUnconfirmed(error);
      isInDoubt ||= mayHaveActed(outcome);
      if (!mayPassLater(outcome) || (isInDoubt && !isRepeatable)) throw error;

      const waitMs = retryDelayMs(answer, attempt);
      deadline.assertRoomFor(waitMs);
      this.onRetry?.({ error, attempt, waitMs });
      await deadline.sleep(waitMs);
    }
  }

  private async attempt(
    outgoing: Outgoing,
    requestClass: string,
    signal: AbortSignal,
  ): Promise<Answer | Failure> {
    const send = (): Promise<Answer> => exchange(outgoing, this.timeoutMs, signal);
    const pacer = this.pacers.get(requestClass) ?? new Pacer();
    this.pacers.set(requestClass, pacer);
    try {
      const answer = await (requestClass === 'unlimited' ? send() : pacer.run(send, signal));
      return answer.status < 300 ? answer : { error: refusalOf(answer), answer };
    } catch (error) {
      if (error instanceof ConnectionFailed && !signal.aborted) return { error };
      throw error;
    }
  }
}

function bodyOf(route: Route, fields: Record<string, unknown>): Body {
  if (SAVES_SIGNING_REQUEST.test(route)) return documentsBody(fields, true);
  return CARRIES_DOCUMENTS.test(route) ? documentsBody(fields) : jsonBody(fields);
}
