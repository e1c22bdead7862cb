import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';
import type { ApiClient } from './api-client.js';
import { MemberClient } from './member-client.js';

export const CLIENT_SECRET = 'a secret: with +/%&= in it';

const LOGIN_PAGE = `<!doctype html><title>Provider</title><link rel="icon" href="/jwks">
  <form><label>Account <input name="account"></label><button>Continue</button></form>`;

export type IdentityProvider = Awaited<ReturnType<typeof startIdentityProvider>>;

/** `oidc-provider` on loopback, with a login page that asks only for the name of an account. */
export async function startIdentityProvider(service: string) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  /** Each subject's claims. Any other subject is a verified address. */
  const accounts = new Map<string, object>();
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const provider = new Provider(issuer, {
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['test'] },
    claims: { email: ['email', 'email_verified', 'xms_edov'], profile: ['name'] },
    pkce: { required: () => true },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({ sub, ...(accounts.get(sub) ?? { email: sub, email_verified: true }) }),
    }),
  });
  // A client's id is the id of its organization, and may have a suffix.
  const findClient = (id: string) =>
    Promise.resolve({
      client_id: id,
      client_secret: CLIENT_SECRET,
      redirect_uris: [`${service}/dashboard/sso/${id.split('-')[0]}/callback`],
    });
  Object.assign((provider.Client as any).adapter, { find: findClient });

  async function interact(request: IncomingMessage, response: ServerResponse) {
    const accountId = new URL(request.url!, issuer).searchParams.get('account');
    if (accountId === null)
      return void response.setHeader('Content-Type', 'text/html').end(LOGIN_PAGE);
    if (!accountId)
      return provider.interactionFinished(request, response, { error: 'access_denied' });
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId, clientId: params.client_id as string });
    grant.addOIDCScope(params.scope as string);
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }
  const answer = provider.callback();
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    void (request.url!.startsWith('/interaction/') ? interact : answer)(request, response);
  });

  /** Follows the redirects as a browser would. Returns the query of the last. No account cancels. */
  async function visit(start: string, account: string) {
    const cookies = new Map<string, string>();
    let url = new URL(start);
    while (url.origin === issuer) {
      if (url.pathname.startsWith('/interaction/')) url.searchParams.set('account', account);
      const headers = { Cookie: [...cookies.values()].join('; ') };
      const response = await fetch(url, { headers, redirect: 'manual' });
      const text = await response.text();
      if (!response.headers.has('location')) throw new Error(text);
      for (const line of response.headers.getSetCookie()) {
        cookies.set(line.split('=')[0]!, line.split(';')[0]!);
      }
      url = new URL(response.headers.get('location')!, url);
    }
    return url.search;
  }

  /** A whole sign-in. With `tester`, it is that member's test of the provider. */
  async function signIn(organizationId: string, account: string, tester?: MemberClient) {
    const client = tester ?? new MemberClient(service);
    const { body } = await (tester
      ? client.post('/dashboard/api/sso/test')
      : client.post('/dashboard/api/sso/start', { organizationId }));
    const query = await visit(body.url, account);
    /** Can be called again, with the password or code that a refusal asks for. */
    async function finish(proof = {}) {
      const answer = { organizationId, query, ...proof };
      const end = await client.post('/dashboard/api/sso/finish', answer);
      const session = await client.get('/dashboard/api/session');
      const refusal = end.body?.details?.reason ?? end.body?.message;
      return { client, query, refusal, status: end.status, member: session.body.member };
    }
    return { ...(await finish()), finish };
  }

  function setUp(by: ApiClient, organizationId: string, changes = {}) {
    const client = { issuer, clientId: organizationId, clientSecret: CLIENT_SECRET };
    return by.call('PUT', '/v1/organization/sso', {
      ...client,
      domains: ['example.com'],
      ...changes,
    });
  }

  function stop() {
    server.closeAllConnections();
    server.close();
  }

  return { issuer, accounts, visit, signIn, setUp, stop };
}
