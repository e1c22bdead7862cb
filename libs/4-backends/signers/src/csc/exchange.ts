import type { Dispatcher } from 'undici';

const MAX_REPLY_BYTES = 256 * 1024;

export interface Reply {
  status: number;
  retryAfter: string | undefined;
  /** Undefined if it was not JSON, was too large, or was cut short. */
  body: unknown;
}

/** No status line came back. */
export class NoReply extends Error {
  constructor(
    /** False proves that no byte of the request left this process. */
    readonly wasWritten: boolean,
    /** Such as ECONNREFUSED. An error's own message may quote the request, so it is not kept. */
    readonly code: string,
  ) {
    super(`No reply (${code}).`);
  }
}

export interface Outgoing {
  url: URL;
  method: 'GET' | 'POST';
  headers?: Record<string, string>;
  body?: string;
  /** Covers the whole request, from the DNS lookup to the reply's last byte. */
  timeoutMs: number;
}

/** Sends a request at most once, and follows no redirect. It throws only `NoReply`. */
export function exchange(dispatcher: Dispatcher, request: Outgoing): Promise<Reply> {
  const { url, method, headers, body, timeoutMs } = request;
  return new Promise((resolve, reject) => {
    let writing: Dispatcher.DispatchController | undefined;
    let head: Omit<Reply, 'body'> | undefined;
    let ended = false;
    let size = 0;
    const chunks: Buffer[] = [];

    const giveUp = (code: string): void => {
      if (ended) return;
      ended = true;
      clearTimeout(timer);
      if (head) resolve({ ...head, body: undefined });
      else reject(new NoReply(writing !== undefined, code));
      writing?.abort(new Error(code));
    };
    const timer = setTimeout(giveUp, timeoutMs, 'timeout');

    dispatcher.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method, headers, body },
      {
        // undici calls this on a connected socket, after TLS and right before the first byte. It
        // calls it again if it means to repeat the request, and also after we have given up.
        onRequestStart(controller) {
          if (ended || writing) controller.abort(new Error('The request must not be written.'));
          else writing = controller;
        },
        onResponseStart(_, status, replyHeaders) {
          if (status >= 200) head = { status, retryAfter: [replyHeaders['retry-after']].flat()[0] };
        },
        onResponseData(_, chunk) {
          size += chunk.length;
          if (size > MAX_REPLY_BYTES) giveUp('oversized');
          else chunks.push(chunk);
        },
        onResponseEnd() {
          if (!head) return;
          ended = true;
          clearTimeout(timer);
          resolve({ ...head, body: parseJson(Buffer.concat(chunks)) });
        },
        onResponseError(_, error: NodeJS.ErrnoException) {
          giveUp(error.code ?? error.name);
        },
      },
    );
  });
}

function parseJson(bytes: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}
