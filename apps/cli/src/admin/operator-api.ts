import { CommandError } from '../command-error.js';
import type { Connection } from '../connection.js';

const TIMEOUT_MS = 30_000;
const NO_API = 'This is no Quillgate API.';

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
    const response = await this.send(method, path, query, 'application/json', body);
    return response.status === 204 ? undefined : jsonOf(response);
  }

  async csv(path: string[], query: string): Promise<string> {
    return (await this.send('GET', path, query, 'text/csv')).text();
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

  private async send(
    method: string,
    path: string[],
    query: string,
    accept: string,
    body?: object,
  ): Promise<Response> {
    const { url, secret } = this.connection;
    const response = await fetch(
      `${url}/admin/v1/${path.map(encodeURIComponent).join('/')}${query}`,
      {
        method,
        headers: {
          Authorization: `Bearer ${secret}`,
          Accept: accept,
          ...(body && { 'Content-Type': 'application/json' }),
        },
        body: body && JSON.stringify(body),
        redirect: 'error',
        signal: AbortSignal.timeout(this.timeoutMs),
      },
    ).catch((error: Error & { cause?: { code?: string } }) => {
      throw new CommandError(
        `${new URL(url).origin} did not answer (${error.cause?.code ?? error.name}).`,
      );
    });
    if (response.ok) return response;
    throw new Refused(response.status, (await jsonOf(response)).message ?? NO_API);
  }
}

async function jsonOf(response: Response): Promise<{ message?: string }> {
  const answer = (await response.json().catch(() => undefined)) as object | undefined;
  if (!answer) throw new Refused(response.status, NO_API);
  return answer;
}
