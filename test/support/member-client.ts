import { expect } from 'vitest';
import { ApiClient } from './api-client.js';

export const PASSWORD = 'correct horse battery';

export const tokenOf = (link: string) => new URL(link).hash.slice(1);

/** Plain HTTP as the dashboard sends it: with the cookies it was given, and its CSRF token. */
export class MemberClient extends ApiClient {
  readonly cookies = new Map<string, string>();
  session: any;

  /** `headers` go with every call. */
  constructor(
    url: string,
    private readonly headers: Record<string, string> = {},
  ) {
    super(url);
  }

  get cookie() {
    return [...this.cookies].map((pair) => pair.join('=')).join('; ');
  }

  override async call(method: string, path: string, body?: any, headers = {}) {
    const answer = await super.call(method, path, body, {
      Cookie: this.cookie,
      ...(this.session && { 'QGW-CSRF': this.session.csrfToken }),
      ...this.headers,
      ...headers,
    });
    for (const line of answer.headers.getSetCookie()) {
      this.cookies.set(...(line.split(/[=;]/, 2) as [string, string]));
    }
    if (answer.body?.csrfToken) this.session = answer.body;
    return answer;
  }

  signIn(email: string, password = PASSWORD, organizationId?: string) {
    return this.post('/dashboard/api/session', { email, password, organizationId });
  }

  async accept(link: string, password = PASSWORD) {
    const answer = await this.post('/dashboard/api/links/accept', {
      token: tokenOf(link),
      password,
    });
    expect(answer.status, answer.body.message).toBe(200);
    return this;
  }
}
