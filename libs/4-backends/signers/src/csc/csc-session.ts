import type { CscAccess } from './csc-credential.js';
import type { CscTransport } from './csc-transport.js';
import type { Reply } from './exchange.js';
import { fetchToken } from './oauth-token.js';
import { refusesAccess } from './replies.js';

/** A token must stay valid through both the authorization and the signing call. */
const RENEW_AHEAD_MS = 90_000;

interface Attempt {
  reply: Reply;
  refusesToken: boolean;
}

/** One credential's authenticated calls, and its OAuth token. */
export class CscSession {
  private cached: { token: string; renewAt: number } | undefined;
  private fetching: Promise<string> | undefined;

  constructor(
    private readonly transport: CscTransport,
    private readonly access: CscAccess,
  ) {}

  /**
   * Calls a method that signs nothing, and retries once if a new token may help.
   * @param send Returns the reply, and whether the reply rejects the token.
   */
  async withToken(send: (token: string) => Promise<Attempt>): Promise<Attempt & { token: string }> {
    const first = await this.sendOnce(send);
    const isRenewable = this.access.accessToken === undefined;
    return isRenewable && first.refusesToken ? this.sendOnce(send) : first;
  }

  call(method: string, body: object): Promise<{ reply: Reply }> {
    return this.withToken(async (token) => {
      const reply = await this.transport.call(method, body, token);
      return { reply, refusesToken: refusesAccess(reply) };
    });
  }

  /** Drops only this token, so that a late rejection of an old token keeps the newer one. */
  forget(token: string): void {
    if (this.cached?.token === token) this.cached = undefined;
  }

  private async sendOnce(
    send: (token: string) => Promise<Attempt>,
  ): Promise<Attempt & { token: string }> {
    const token = this.access.accessToken ?? (await this.oauthToken());
    const attempt = await send(token);
    if (attempt.refusesToken) this.forget(token);
    return { ...attempt, token };
  }

  private async oauthToken(): Promise<string> {
    if (this.cached && Date.now() < this.cached.renewAt) return this.cached.token;
    this.fetching ??= this.renew().finally(() => (this.fetching = undefined));
    return this.fetching;
  }

  private async renew(): Promise<string> {
    const { clientId = '', clientSecret = '' } = this.access;
    const askedAt = Date.now();
    const { token, lifeMs } = await fetchToken(this.transport, clientId, clientSecret);
    this.cached = { token, renewAt: askedAt + Math.max(lifeMs - RENEW_AHEAD_MS, lifeMs / 2) };
    return token;
  }
}
