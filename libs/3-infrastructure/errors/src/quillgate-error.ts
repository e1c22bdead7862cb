import { ERROR_CODES, type ErrorName } from './error-codes.js';

export type ErrorDetails = Record<string, unknown>;

/** An error as it is stored with a signature and shown to clients. */
export interface ErrorReport {
  code: number;
  name: ErrorName;
  message: string;
  details: ErrorDetails;
}

export interface ErrorOptions {
  details?: ErrorDetails;
  status?: number;
  /** Whole seconds. Giving it also tells the client that it should retry. */
  retryAfter?: number;
  headers?: Record<string, string>;
  cause?: unknown;
}

/** An error whose message and details are meant for the client. */
export class QuillgateError extends Error {
  override readonly name: ErrorName;
  readonly status: number;
  readonly details: ErrorDetails;
  readonly headers: Record<string, string>;

  constructor(name: ErrorName, message: string, options: ErrorOptions = {}) {
    super(message, { cause: options.cause });
    this.name = name;
    this.status = options.status ?? ERROR_CODES[name].statuses[0];
    this.details = options.details ?? {};
    this.headers = {
      ...(options.retryAfter !== undefined && {
        'Retry-After': String(options.retryAfter),
        'QGW-Should-Retry': 'true',
      }),
      ...options.headers,
    };
  }

  get report(): ErrorReport {
    const { name, message, details } = this;
    return { code: ERROR_CODES[name].code, name, message, details };
  }
}
