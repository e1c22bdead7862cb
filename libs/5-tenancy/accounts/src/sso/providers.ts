import { Injectable } from '@nestjs/common';
import * as oidc from 'openid-client';
import { InvalidField } from '#errors';
import { Outbound } from '#outbound';
import { type Claims, verdictOnAddress } from './person.js';
import { refusalFor } from './provider-failures.js';
import { SsoRefused } from './refusals.js';

const CALL = { timeoutMs: 10_000, maxReplyBytes: 256 * 1024 };
const ENDPOINTS = ['authorization_endpoint', 'token_endpoint', 'jwks_uri'] as const;

export interface Client {
  issuer: string;
  clientId: string;
  clientSecret: string;
}

/** What ties a provider's answer to the browser that asked for it. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

/** Speaks OpenID Connect. Nothing is cached, so a provider's new keys count at once. */
@Injectable()
export class Providers {
  constructor(private readonly outbound: Outbound) {}

  /** Finds what can be known to be wrong before anyone signs in, and names its field. */
  async check(client: Client, redirectUri: string): Promise<void> {
    this.outbound.checkUrl('issuer', client.issuer);
    const provider = await this.discover(client).catch((error: unknown) => {
      const why = refusalFor(error).message.replace(/\.$/, '');
      throw new InvalidField('issuer', `must lead to an OpenID Connect provider. ${why}`);
    });
    // A provider authenticates the client before it looks at the code, which here is made up.
    const refusal = await oidc
      .genericGrantRequest(provider, 'authorization_code', {
        code: oidc.randomState(),
        code_verifier: oidc.randomPKCECodeVerifier(),
        redirect_uri: redirectUri,
      })
      .then(() => undefined, refusalFor);
    if (refusal?.reason === 'sso-client') {
      throw new InvalidField('clientSecret', 'was refused by the provider, with this client id');
    }
  }

  async ask(client: Client, redirectUri: string): Promise<{ url: string; challenge: Challenge }> {
    const state = oidc.randomState();
    const nonce = oidc.randomNonce();
    const verifier = oidc.randomPKCECodeVerifier();
    try {
      const url = oidc.buildAuthorizationUrl(await this.discover(client), {
        redirect_uri: redirectUri,
        scope: 'openid email profile',
        state,
        nonce,
        code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
        code_challenge_method: 'S256',
      });
      return { url: url.href, challenge: { state, nonce, verifier } };
    } catch (error) {
      throw refusalFor(error);
    }
  }

  /** `answer` is the redirect address, with the query that the provider gave it. */
  async claimsIn(client: Client, answer: URL, challenge: Challenge): Promise<Claims> {
    try {
      const provider = await this.discover(client);
      const tokens = await oidc.authorizationCodeGrant(provider, answer, {
        expectedState: challenge.state,
        expectedNonce: challenge.nonce,
        pkceCodeVerifier: challenge.verifier,
      });
      const claims = tokens.claims()!;
      const isWhole = verdictOnAddress(claims) !== undefined;
      if (isWhole || !provider.serverMetadata().userinfo_endpoint) return claims;
      // Not merged, so that a verdict from one source never covers an address from the other.
      return await oidc.fetchUserInfo(provider, tokens.access_token, claims.sub);
    } catch (error) {
      throw refusalFor(error);
    }
  }

  private async discover({ issuer, clientId, clientSecret }: Client): Promise<oidc.Configuration> {
    const url = new URL(issuer);
    // By the document's own address, the library leaves the issuer's comparison to us. Its own
    // would let Entra ID's `common` stand for every tenant.
    const document = new URL(`${url.href.replace(/\/$/, '')}/.well-known/openid-configuration`);
    const provider = await oidc.discovery(document, clientId, {}, authentication(clientSecret), {
      [oidc.customFetch]: this.fetch,
      execute: [
        oidc.enableNonRepudiationChecks,
        // The outbound client takes plain HTTP only to addresses that the operator has allowed.
        ...(url.protocol === 'http:' ? [oidc.allowInsecureRequests] : []),
      ],
    });
    const metadata = provider.serverMetadata();
    const named = new URL(metadata.issuer).href;
    if (named !== url.href) {
      throw new SsoRefused('sso-provider', `The provider calls itself ${named.slice(0, 200)}.`);
    }
    const missing = ENDPOINTS.find((name) => !metadata[name]);
    if (missing) throw new SsoRefused('sso-provider', `The provider names no ${missing}.`);
    return provider;
  }

  private readonly fetch: oidc.CustomFetch = async (url, { method, headers, body }) => {
    const { status, bytes } = await this.outbound.request(url, {
      ...CALL,
      method: method === 'POST' ? 'POST' : 'GET',
      headers,
      body: body instanceof URLSearchParams ? body.toString() : undefined,
    });
    return new Response(bytes.length > 0 ? new Uint8Array(bytes) : null, {
      status,
      headers: { 'Content-Type': 'application/json' },
    });
  };
}

/** The body is preferred, because providers disagree on how a secret in the header is escaped. */
function authentication(secret: string): oidc.ClientAuth {
  return (server, ...request) => {
    const takesBody = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    return (takesBody ? oidc.ClientSecretPost : oidc.ClientSecretBasic)(secret)(server, ...request);
  };
}
