import { CommandError } from '../command-error.js';
import type { Connection } from '../connection.js';

const TIMEOUT_MS = 30_000;

interface Page {
  data: unknown[];
  nextCursor: string | null;
}

export class Refused extends CommandError {
  constructor(
    readonly status: number,
    readonly reason: string,
  ) {
    super(`${status}: ${reason}`);
  }
}

/** The operator's endpoints. */
export class OperatorApi {
  constructor(
    private readonly connection: Connection,
    private readonly timeoutMs = TIMEOUT_MS,
  ) {}

  /** @param path The path's segments, below `/admin/v1`. */
  async call(method: string, path: string[], body?: object, query = ''): Promise<unknown> {
    return answerOf(await this.send(method, path, query, 'application/json', body));
  }

  async csv(path: string[], query: string): Promise<string> {
    const response = await this.send('GET', path, query, 'text/csv');
    if (!response.ok) await answerOf(response);
    return response.text();
  }

  /** Every page of a list. */
  async list(path: string[]): Promise<unknown[]> {
    let page = (await this.call('GET', path)) as Page;
    const items = page.data;
    while (page.nextCursor) {
      page = (await this.call(
        'GET',
        path,
        undefined,
        `?limit=200&after=${page.nextCursor}`,
      )) as Page;
      items.push(...page.data);
    }
    return items;
  }

  private send(
    method: string,
    path: string[],
    query: string,
    accept: string,
    body?: object,
  ): Promise<Response> {
    const { url, secret } = this.connection;
    return fetch(`${url}/admin/v1/${path.map(encodeURIComponent).join('/')}${query}`, {
      method,
      headers: {
        Authorization: `Bearer ${secret}`,
        Accept: accept,
        ...(body && { 'Content-Type': 'application/json' }),
      },
      body: body && JSON.stringify(body),
      redirect: 'error',
      signal: AbortSignal.timeout(this.timeoutMs),
    }).catch((error: Error & { cause?: { code?: string } }) => {
      throw new CommandError(
        `${new URL(url).origin} did not answer (${error.cause?.code ?? error.name}).`,
      );
    });
  }
}

async function answerOf(response: Response): Promise<unknown> {
  if (response.status === 204) return undefined;

  const answer = (await response.json().catch(() => undefined)) as { message?: string } | undefined;
  if (response.ok && answer) return answer;
  throw new Refused(response.status, answer?.message ?? 'This is no Quillgate API.');
}
