import fastifyCookie from '@fastify/cookie';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import {
  Authenticator,
  type MemberCaller,
  SESSION_SECONDS,
  SSO_ATTEMPT_SECONDS,
  Tokens,
} from '#accounts';
import { Forbidden, Unauthenticated } from '#errors';
import { isRead } from './etags.js';
import { PublicAddress } from './public-address.js';

const KNOWN_BROWSER_SECONDS = 365 * 24 * 3600;

type Cookie = 'session' | 'browser' | 'sso';

/** Cookies are parsed on demand, so that requests with an API key do not pay for it. */
export async function addCookies(fastify: FastifyInstance): Promise<void> {
  await fastify.register(fastifyCookie, { hook: false });
}

/** A member's cookies, and the checks that it is the dashboard itself that sends them. */
@Injectable()
export class BrowserSessions {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly tokens: Tokens,
    private readonly address: PublicAddress,
  ) {}

  /** Beside an `Authorization` header, good or bad, a cookie never counts. */
  tokenOf(request: FastifyRequest): string | undefined {
    return request.headers.authorization === undefined ? this.read(request, 'session') : undefined;
  }

  async identify(request: FastifyRequest): Promise<MemberCaller> {
    const token = this.tokenOf(request);
    if (!token) throw new Unauthenticated('Sign in first.');
    this.assertOwnOrigin(request);
    const caller = await this.authenticator.authenticateSession(token);
    request.logFields = { organizationId: caller.organization.id, memberId: caller.actor.id };
    const given = request.headers['qgw-csrf'] as string | undefined;
    if (!isRead(request) && this.tokens.open('csrf', given ?? '') !== caller.actor.sessionHash) {
      throw new Forbidden('csrf', "QGW-CSRF must hold the session's csrfToken. Reload the page.");
    }
    return caller;
  }

  /** A request with neither header is from no browser, and so borrows nobody's cookies. */
  assertOwnOrigin({ headers, host }: FastifyRequest): void {
    const { origin, 'sec-fetch-site': site } = headers;
    const isOwn = site
      ? site === 'same-origin' || site === 'none'
      : [undefined, this.address.origin, `http://${host}`, `https://${host}`].includes(origin);
    if (!isOwn) throw new Forbidden('csrf', 'This request comes from another site.');
  }

  csrfTokenOf({ actor }: MemberCaller): string {
    return this.tokens.sign('csrf', actor.sessionHash);
  }

  /** The member who last signed in with this browser. */
  knownMemberId(request: FastifyRequest): string | undefined {
    return this.tokens.open('browser', this.read(request, 'browser') ?? '');
  }

  async begin(reply: FastifyReply, token: string): Promise<MemberCaller> {
    const caller = await this.authenticator.authenticateSession(token);
    this.write(reply, 'session', token, SESSION_SECONDS);
    const known = this.tokens.sign('browser', caller.actor.id);
    this.write(reply, 'browser', known, KNOWN_BROWSER_SECONDS);
    return caller;
  }

  end(reply: FastifyReply): void {
    this.write(reply, 'session', '', 0);
  }

  ssoAttemptOf(request: FastifyRequest): string {
    return this.read(request, 'sso') ?? '';
  }

  /** An empty one deletes the cookie. */
  keepSsoAttempt(reply: FastifyReply, attempt: string): void {
    this.write(reply, 'sso', attempt, attempt ? SSO_ATTEMPT_SECONDS : 0);
  }

  private get isSecure(): boolean {
    return this.address.origin.startsWith('https:');
  }

  /** With `__Host-`, a browser takes the cookie from no sibling domain. */
  private nameOf(cookie: Cookie): string {
    return `${this.isSecure ? '__Host-' : ''}qgw_${cookie}`;
  }

  private read({ headers, server }: FastifyRequest, cookie: Cookie): string | undefined {
    return server.parseCookie(headers.cookie ?? '')[this.nameOf(cookie)];
  }

  private write(reply: FastifyReply, cookie: Cookie, value: string, seconds: number): void {
    void reply.setCookie(this.nameOf(cookie), value, {
      maxAge: seconds,
      path: '/',
      httpOnly: true,
      sameSite: 'strict',
      secure: this.isSecure,
    });
  }
}
